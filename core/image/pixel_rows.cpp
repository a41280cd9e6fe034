#include "pixel_rows.h"

#include <algorithm>

namespace sdkgen_core {
namespace {

// Large enough that the calls into the platform cost little.
constexpr std::size_t kBandBytes = 1 << 20;

const std::uint8_t* row_of(const Plane& plane, std::size_t y) {
  return plane.bytes + (y * static_cast<std::size_t>(plane.row_stride));
}

std::uint8_t clamped(int level) { return static_cast<std::uint8_t>(std::clamp(level, 0, 255)); }

// `red` is the position of red in a pixel: 0 or 2.
void drop_alpha(const std::uint8_t* pixels, std::size_t count, std::size_t red,
                bool is_premultiplied, PixelColour background, std::uint8_t* rgb) {
  for (std::size_t x = 0; x < count; ++x, pixels += 4, rgb += 3) {
    const int alpha = pixels[3];
    const auto blended = [&](int level, int behind) {
      if (alpha == 255) return static_cast<std::uint8_t>(level);
      const int own = level * (is_premultiplied ? 255 : alpha);
      return clamped((own + (behind * (255 - alpha)) + 127) / 255);
    };
    rgb[0] = blended(pixels[red], background[0]);
    rgb[1] = blended(pixels[1], background[1]);
    rgb[2] = blended(pixels[2 - red], background[2]);
  }
}

void swap_red_and_blue(const std::uint8_t* bgr, std::size_t count, std::uint8_t* rgb) {
  for (std::size_t x = 0; x < count; ++x, bgr += 3, rgb += 3) {
    rgb[0] = bgr[2];
    rgb[1] = bgr[1];
    rgb[2] = bgr[0];
  }
}

// The factors from YUV to RGB, times 1 << kBits.
struct YuvMatrix {
  static constexpr int kBits = 16;

  // The standards give the shares of red and blue in Y.
  constexpr YuvMatrix(double red, double blue, bool is_video)
      : black(is_video ? 16 : 0),
        y(fixed(is_video ? 255.0 / 219 : 1)),
        red_v(colour(1 - red, is_video)),
        green_u(colour((1 - blue) * blue / (1 - red - blue), is_video)),
        green_v(colour((1 - red) * red / (1 - red - blue), is_video)),
        blue_u(colour(1 - blue, is_video)) {}

  static constexpr int fixed(double factor) {
    return (static_cast<int>(factor * (2 << kBits)) + 1) / 2;
  }
  static constexpr int colour(double half, bool is_video) {
    return fixed(2 * half * (is_video ? 255.0 / 224 : 1));
  }

  int black;
  int y;
  int red_v;
  int green_u;
  int green_v;
  int blue_u;
};

YuvMatrix matrix_of(PixelFormat format) {
  const bool is_video = format == PixelFormat::kYuv601Video || format == PixelFormat::kYuv709Video;
  const bool is_601 = format == PixelFormat::kYuv601Full || format == PixelFormat::kYuv601Video;
  return is_601 ? YuvMatrix(0.299, 0.114, is_video) : YuvMatrix(0.2126, 0.0722, is_video);
}

// Each U and V colours the four pixels that it covers.
void convert_yuv(const Picture& picture, std::size_t y, std::size_t left, std::size_t count,
                 std::uint8_t* rgb) {
  constexpr int kBits = YuvMatrix::kBits;
  const YuvMatrix matrix = matrix_of(picture.format);
  const std::uint8_t* lumas = row_of(picture.planes[0], y);
  const std::uint8_t* us = row_of(picture.planes[1], y / 2);
  const std::uint8_t* vs = row_of(picture.planes[2], y / 2);
  const auto u_stride = static_cast<std::size_t>(picture.planes[1].pixel_stride);
  const auto v_stride = static_cast<std::size_t>(picture.planes[2].pixel_stride);
  for (std::size_t x = left; x < left + count; ++x, rgb += 3) {
    const int grey = ((lumas[x] - matrix.black) * matrix.y) + (1 << (kBits - 1));
    const int u = us[x / 2 * u_stride] - 128;
    const int v = vs[x / 2 * v_stride] - 128;
    rgb[0] = clamped((grey + (matrix.red_v * v)) >> kBits);
    rgb[1] = clamped((grey - (matrix.green_u * u) - (matrix.green_v * v)) >> kBits);
    rgb[2] = clamped((grey + (matrix.blue_u * u)) >> kBits);
  }
}

}  // namespace

PixelRows::PixelRows(const Picture& picture, const PictureSettings& settings, Area area)
    : picture_(picture),
      background_(settings.background),
      area_(area),
      channels_(picture.format == PixelFormat::kGrey ||
                        settings.channels == PictureSettings::Channels::kGrey
                    ? 1
                    : 3),
      converted_(area.width * 3) {}

const std::uint8_t* PixelRows::read(std::size_t row) {
  const std::size_t y = area_.top + row;
  if (picture_.format == PixelFormat::kGrey) return stored_row(y);
  const std::uint8_t* rgb = colour_row(y);
  if (channels_ == 3) return rgb;
  std::uint8_t* grey = converted_.data();
  for (std::size_t x = 0; x < area_.width; ++x, rgb += 3) grey[x] = luma_of(rgb[0], rgb[1], rgb[2]);
  return grey;
}

const std::uint8_t* PixelRows::stored_row(std::size_t y) {
  const std::size_t pixel_size = bytes_per_pixel(picture_.format);
  const std::size_t skipped = area_.left * pixel_size;
  if (!picture_.read_rows) return row_of(picture_.planes[0], y) + skipped;
  const std::size_t row_size = static_cast<std::size_t>(picture_.width) * pixel_size;
  if (y >= band_end_) {
    const std::size_t rows =
        std::clamp<std::size_t>(kBandBytes / row_size, 1, area_.top + area_.height - y);
    band_.resize(rows * row_size);
    picture_.read_rows(y, rows, band_.data());
    band_top_ = y;
    band_end_ = y + rows;
  }
  return band_.data() + ((y - band_top_) * row_size) + skipped;
}

const std::uint8_t* PixelRows::colour_row(std::size_t y) {
  const PixelFormat format = picture_.format;
  if (format == PixelFormat::kRgb) return stored_row(y);
  std::uint8_t* rgb = converted_.data();
  if (is_yuv(format)) {
    convert_yuv(picture_, y, area_.left, area_.width, rgb);
  } else if (format == PixelFormat::kBgr) {
    swap_red_and_blue(stored_row(y), area_.width, rgb);
  } else {
    const bool is_bgr = format == PixelFormat::kBgra || format == PixelFormat::kBgraPremultiplied;
    const bool is_premultiplied =
        format == PixelFormat::kRgbaPremultiplied || format == PixelFormat::kBgraPremultiplied;
    drop_alpha(stored_row(y), area_.width, is_bgr ? 2 : 0, is_premultiplied, background_, rgb);
  }
  return rgb;
}

}  // namespace sdkgen_core
