#include "yuv_rows.h"

#include <algorithm>
#include <cmath>

namespace sdkgen_core {
namespace {

// 16-bit numbers fit best into vector instructions. These are the most bits of a fraction that
// leave room in them: for the factor of Y, and for the two parts of a level.
constexpr int kBits = 14;
constexpr int kPartBits = 6;
// In levels. It keeps every tint above zero.
constexpr int kTintOffset = 320;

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

std::uint16_t part_of(int product) {
  constexpr int kDropped = kBits - kPartBits;
  return static_cast<std::uint16_t>((product + (1 << (kDropped - 1))) >> kDropped);
}

void scale_lumas(const std::uint8_t* __restrict lumas, std::size_t count, std::int16_t factor,
                 std::uint16_t* __restrict greys) {
  std::size_t start = 0;
  for (; start + kBlock <= count; start += kBlock) {
    for (std::size_t i = 0; i < kBlock; ++i) greys[start + i] = part_of(lumas[start + i] * factor);
  }
  for (; start < count; ++start) greys[start] = part_of(lumas[start] * factor);
}

void tint(const std::uint16_t* __restrict greys, const std::uint16_t* __restrict tints,
          std::size_t length, std::uint8_t* __restrict levels) {
  for (std::size_t start = 0; start < length; start += kBlock) {
    for (std::size_t i = 0; i < kBlock; ++i) {
      const auto sum = static_cast<std::uint16_t>(greys[start + i] + tints[start + i]);
      const auto level = static_cast<std::int16_t>((sum >> kPartBits) - kTintOffset);
      const std::int16_t positive = std::max<std::int16_t>(level, 0);
      levels[start + i] = static_cast<std::uint8_t>(std::min<std::int16_t>(positive, 255));
    }
  }
}

}  // namespace

YuvRows::YuvRows(const Picture& picture, std::size_t left, std::size_t width)
    : picture_(picture),
      left_(left),
      width_(width),
      length_(in_whole_blocks(width + 2)),
      greys_(length_),
      tints_((3 * length_) + 1),
      rgb_(3 * length_) {}

const std::uint8_t* YuvRows::read(std::size_t y) {
  if (tinted_row_ != y / 2) read_colours(y / 2);
  scale_lumas(picture_.planes[0].row(y) + left_, width_, matrix_of(picture_.format).y,
              greys_.data());
  for (std::size_t start = 0; start < rgb_.size(); start += length_) {
    // The tints start at an even column.
    tint(greys_.data(), &tints_[start + (left_ % 2)], length_, &rgb_[start]);
  }
  return rgb_.data();
}

void YuvRows::read_colours(std::size_t row) {
  const YuvMatrix matrix = matrix_of(picture_.format);
  // Half a level is added, so that cutting off the fraction rounds.
  const int base = (kTintOffset << kBits) + (1 << (kBits - 1)) - (matrix.black * matrix.y);
  const std::uint8_t* us = picture_.planes[1].row(row);
  const std::uint8_t* vs = picture_.planes[2].row(row);
  const auto u_stride = static_cast<std::size_t>(picture_.planes[1].pixel_stride);
  const auto v_stride = static_cast<std::size_t>(picture_.planes[2].pixel_stride);
  std::uint16_t* red = tints_.data();
  std::uint16_t* green = red + length_;
  std::uint16_t* blue = green + length_;
  const std::size_t end = (left_ + width_ + 1) / 2;
  for (std::size_t x = left_ / 2, i = 0; x < end; ++x, i += 2) {
    const int u = us[x * u_stride] - 128;
    const int v = vs[x * v_stride] - 128;
    red[i] = red[i + 1] = part_of(base + (matrix.red_v * v));
    green[i] = green[i + 1] = part_of(base + (matrix.green_u * u) + (matrix.green_v * v));
    blue[i] = blue[i + 1] = part_of(base + (matrix.blue_u * u));
  }
  tinted_row_ = row;
}

}  // namespace sdkgen_core
