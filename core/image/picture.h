#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace sdkgen_core {

// Named by the order of the bytes in memory. A format crosses between languages as its position.
enum class PixelFormat : std::uint8_t {
  kRgba,
  kBgra,
  kRgbaPremultiplied,
  kBgraPremultiplied,
  kRgb,
  kBgr,
  kGrey,
  // Three planes, of which U and V have half the width and height, rounded up. "Video" is the
  // range from 16 to 235.
  kYuv601Full,
  kYuv601Video,
  kYuv709Full,
  kYuv709Video,
};

struct Plane {
  const std::uint8_t* bytes = nullptr;
  // The last row need not have its padding.
  std::size_t size = 0;
  std::int64_t row_stride = 0;
  // Only for U and V: 2 where they are interleaved.
  std::int64_t pixel_stride = 1;

  const std::uint8_t* row(std::size_t y) const {
    return bytes + (y * static_cast<std::size_t>(row_stride));
  }
};

// Pixels as a platform hands them over. Numbers are signed, since they come unchecked from an app.
struct Picture {
  std::int64_t width = 0;
  std::int64_t height = 0;
  PixelFormat format = PixelFormat::kRgba;
  // Y, U and V, or only the first.
  std::array<Plane, 3> planes;
  // In place of `planes`, for any format but YUV. It writes `count` rows without padding, and is
  // called on the thread that prepares the picture, for rows from top to bottom. Rows that a crop
  // leaves out are not asked for.
  std::function<void(std::size_t first, std::size_t count, std::uint8_t* rows)> read_rows;
  // Keeps the planes alive.
  std::shared_ptr<const void> owner;

  // These three make the picture upright, in this order. The first is EXIF's, from 1 to 8.
  std::int64_t orientation = 1;
  // Degrees clockwise: a multiple of 90, which may be negative.
  std::int64_t rotation = 0;
  // Swaps left and right.
  bool is_mirrored = false;

  // The size in the file if a decoder has shrunk the picture, else zero. `Placement` refers to it.
  std::int64_t original_width = 0;
  std::int64_t original_height = 0;
};

// Where the upright picture lies in a model's input, both measured from the top left corner:
// input x = picture x * scale_x + offset_x.
struct Placement {
  std::int64_t picture_width = 0;
  std::int64_t picture_height = 0;
  double scale_x = 1;
  double scale_y = 1;
  double offset_x = 0;
  double offset_y = 0;

  double to_picture_x(double input_x) const { return (input_x - offset_x) / scale_x; }
  double to_picture_y(double input_y) const { return (input_y - offset_y) / scale_y; }
};

// Throws kInvalidArgument, with the cause, unless the sizes, strides and rotation fit together.
void check_picture(const Picture& picture);

bool is_yuv(PixelFormat format);

// The bytes of one pixel, or for YUV of one in the first plane.
std::size_t bytes_per_pixel(PixelFormat format);

// By how much a decoder should divide the sides of a file's picture: a power of two. It is 1 up to
// 16 megapixels, and keeps larger pictures from taking hundreds of megabytes. Throws
// kLimitExceeded above 268 megapixels.
int decoding_divisor(std::int64_t width, std::int64_t height);

}  // namespace sdkgen_core
