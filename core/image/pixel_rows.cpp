#include "pixel_rows.h"

#include <algorithm>
#include <array>

namespace sdkgen_core {
namespace {

// Large enough that the calls into the platform cost little.
constexpr std::size_t kBandBytes = 1 << 20;
constexpr std::size_t kBytesWithAlpha = 4;

RowFormat packed_format(PixelFormat format, std::size_t width) {
  if (format == PixelFormat::kGrey) return {1, {}, 1, width};
  const bool is_bgr = format == PixelFormat::kBgr || format == PixelFormat::kBgra ||
                      format == PixelFormat::kBgraPremultiplied;
  const std::size_t red = is_bgr ? 2 : 0;
  const std::size_t step = bytes_per_pixel(format);
  return {3, {red, 1, 2 - red}, step, width * step};
}

bool is_opaque(const std::uint8_t* pixels, std::size_t size) {
  std::array<std::uint8_t, kBlock> common{};
  common.fill(255);
  std::size_t start = 0;
  for (; start + kBlock <= size; start += kBlock) {
    for (std::size_t i = 0; i < kBlock; ++i) common[i] &= pixels[start + i];
  }
  unsigned alpha = common[3] & common[7] & common[11] & common[15];
  for (; start < size; start += kBytesWithAlpha) alpha &= pixels[start + 3];
  return alpha == 255;
}

}  // namespace

PixelRows::PixelRows(const Picture& picture, const PictureSettings& settings, Area area)
    : picture_(picture), background_(settings.background), area_(area) {
  own_ = is_yuv(picture.format) ? yuv_.emplace(picture, area.left, area.width).format()
                                : packed_format(picture.format, area.width);
  if (own_.channels == 3 && settings.channels == PictureSettings::Channels::kGrey) {
    greys_.resize(area.width);
  }
}

const std::uint8_t* PixelRows::read(std::size_t row) {
  const std::size_t y = area_.top + row;
  const std::uint8_t* levels = yuv_ ? yuv_->read(y) : stored_row(y);
  if (own_.step == kBytesWithAlpha) levels = opaque(levels);
  return greys_.empty() ? levels : grey(levels);
}

const std::uint8_t* PixelRows::stored_row(std::size_t y) {
  const std::size_t skipped = area_.left * own_.step;
  if (!picture_.read_rows) return picture_.planes[0].row(y) + skipped;
  const std::size_t row_size = static_cast<std::size_t>(picture_.width) * own_.step;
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

const std::uint8_t* PixelRows::opaque(const std::uint8_t* pixels) {
  const std::size_t size = own_.size;
  if (is_opaque(pixels, size)) return pixels;
  const bool is_premultiplied = picture_.format == PixelFormat::kRgbaPremultiplied ||
                                picture_.format == PixelFormat::kBgraPremultiplied;
  blended_.resize(size);
  std::uint8_t* blended = blended_.data();
  for (std::size_t c = 0; c < 3; ++c) {
    const std::size_t start = own_.starts[c];
    const unsigned behind = background_[c];
    for (std::size_t x = 0; x < size; x += kBytesWithAlpha) {
      const unsigned alpha = pixels[x + 3];
      const unsigned own = pixels[x + start] * (is_premultiplied ? 255 : alpha);
      // A premultiplied level may wrongly be above its alpha.
      const unsigned level = std::min((own + (behind * (255 - alpha)) + 127) / 255, 255U);
      blended[x + start] = static_cast<std::uint8_t>(level);
    }
  }
  return blended;
}

const std::uint8_t* PixelRows::grey(const std::uint8_t* colours) {
  const auto [red, green, blue] = own_.starts;
  const std::size_t step = own_.step;
  for (std::uint8_t& level : greys_) {
    level = luma_of(colours[red], colours[green], colours[blue]);
    colours += step;
  }
  return greys_.data();
}

}  // namespace sdkgen_core
