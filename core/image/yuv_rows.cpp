#include "yuv_rows.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sdkgen_core {
namespace {

// The most that leave the factor of Y a 16-bit number, which is the quickest to multiply.
constexpr int kBits = 14;

// The factors from YUV to RGB, times 1 << kBits.
struct YuvMatrix {
  int black;
  std::int16_t y;
  int red_v;
  int green_u;
  int green_v;
  int blue_u;
};

YuvMatrix matrix_of(PixelFormat format) {
  const bool is_video = format == PixelFormat::kYuv601Video || format == PixelFormat::kYuv709Video;
  const bool is_601 = format == PixelFormat::kYuv601Full || format == PixelFormat::kYuv601Video;
  // The standards give the shares of the colours in Y.
  const double red = is_601 ? 0.299 : 0.2126;
  const double blue = is_601 ? 0.114 : 0.0722;
  const double green = 1 - red - blue;
  const auto fixed = [&](double factor, double video_range) {
    return static_cast<int>(
        std::lround(factor * (is_video ? 255 / video_range : 1) * (1 << kBits)));
  };
  return {is_video ? 16 : 0,
          static_cast<std::int16_t>(fixed(1, 219)),
          fixed(2 * (1 - red), 224),
          fixed(-2 * (1 - blue) * blue / green, 224),
          fixed(-2 * (1 - red) * red / green, 224),
          fixed(2 * (1 - blue), 224)};
}

void tint(const std::uint8_t* lumas, std::int16_t factor, const std::int32_t* tints,
          std::size_t length, std::uint8_t* levels) {
  for (std::size_t start = 0; start < length; start += kBlock) {
    std::array<std::uint8_t, kBlock> block{};
    for (std::size_t i = 0; i < kBlock; ++i) {
      const auto level =
          static_cast<std::int16_t>(((lumas[start + i] * factor) + tints[start + i]) >> kBits);
      const std::int16_t positive = std::max<std::int16_t>(level, 0);
      block[i] = static_cast<std::uint8_t>(std::min<std::int16_t>(positive, 255));
    }
    std::copy(block.begin(), block.end(), levels + start);
  }
}

}  // namespace

YuvRows::YuvRows(const Picture& picture, std::size_t left, std::size_t width)
    : picture_(picture),
      left_(left),
      width_(width),
      length_(in_whole_blocks(width + 2)),
      lumas_(length_),
      tints_((3 * length_) + 1),
      rgb_(3 * length_) {}

const std::uint8_t* YuvRows::read(std::size_t y) {
  if (tinted_row_ != y / 2) read_colours(y / 2);
  std::copy_n(picture_.planes[0].row(y) + left_, width_, lumas_.data());
  const std::int16_t factor = matrix_of(picture_.format).y;
  for (std::size_t start = 0; start < rgb_.size(); start += length_) {
    // The tints start at an even column.
    tint(lumas_.data(), factor, &tints_[start + (left_ % 2)], length_, &rgb_[start]);
  }
  return rgb_.data();
}

void YuvRows::read_colours(std::size_t row) {
  const YuvMatrix matrix = matrix_of(picture_.format);
  // Half a level is added, so that cutting off the fraction rounds.
  const int base = (1 << (kBits - 1)) - (matrix.black * matrix.y);
  const std::uint8_t* us = picture_.planes[1].row(row);
  const std::uint8_t* vs = picture_.planes[2].row(row);
  const auto u_stride = static_cast<std::size_t>(picture_.planes[1].pixel_stride);
  const auto v_stride = static_cast<std::size_t>(picture_.planes[2].pixel_stride);
  std::int32_t* red = tints_.data();
  std::int32_t* green = red + length_;
  std::int32_t* blue = green + length_;
  for (std::size_t x = left_ / 2; 2 * x < left_ + width_; ++x) {
    const int u = us[x * u_stride] - 128;
    const int v = vs[x * v_stride] - 128;
    red = std::fill_n(red, 2, base + (matrix.red_v * v));
    green = std::fill_n(green, 2, base + (matrix.green_u * u) + (matrix.green_v * v));
    blue = std::fill_n(blue, 2, base + (matrix.blue_u * u));
  }
  tinted_row_ = row;
}

}  // namespace sdkgen_core
