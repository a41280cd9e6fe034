#include "picture.h"

#include <string>

#include "../base/errors.h"

namespace sdkgen_core {
namespace {

// Far beyond any camera. It keeps the sums of a resize inside 32 bits.
constexpr std::int64_t kLongestSide = 1'000'000;
// A decoder may have shrunk a larger picture, but no platform counts sides past this.
constexpr std::int64_t kLongestOriginalSide = INT32_MAX;
// A "16-megapixel" camera gives up to 2^24 pixels.
constexpr double kMostDecodedPixels = 1 << 24;
// Above a 200-megapixel camera's. A few bytes can declare any size, and decoders trust it.
constexpr double kMostPixelsInFile = 1 << 28;

[[noreturn]] void refuse(const std::string& message) {
  throw Error(ErrorCode::kInvalidArgument, message);
}

std::string format_size(std::int64_t width, std::int64_t height) {
  return std::to_string(width) + " by " + std::to_string(height);
}

void check_size(const char* what, std::int64_t width, std::int64_t height, std::int64_t longest) {
  if (width >= 1 && height >= 1 && width <= longest && height <= longest) return;
  refuse(std::string(what) + " is " + format_size(width, height) +
         " pixels. Its width and height must each be from 1 to " + std::to_string(longest) + ".");
}

// `row_size` runs from the first byte of a row to the last one that is read.
void check_plane(const Plane& plane, const std::string& name, std::int64_t rows,
                 std::int64_t row_size) {
  if (plane.row_stride < row_size) {
    refuse("The row stride of " + name + " is " + std::to_string(plane.row_stride) +
           " bytes, but a row takes " + std::to_string(row_size) +
           ". Give the stride in bytes, and check the width and the pixel format.");
  }
  const std::uint64_t size = plane.bytes == nullptr ? 0 : plane.size;
  const auto last_row = static_cast<std::uint64_t>(row_size);
  // It divides, since the stride times the rows may overflow.
  if (size < last_row || (size - last_row) / static_cast<std::uint64_t>(plane.row_stride) <
                             static_cast<std::uint64_t>(rows - 1)) {
    refuse("The buffer of " + name + " has " + std::to_string(size) + " bytes, too few for " +
           std::to_string(rows) + " rows of " + std::to_string(row_size) +
           " bytes with a row stride of " + std::to_string(plane.row_stride) +
           ". Check the size, the stride and the pixel format.");
  }
}

void check_colour_plane(const Picture& picture, const Plane& plane, const std::string& name) {
  if (plane.pixel_stride < 1 || plane.pixel_stride > kLongestSide) {
    refuse("The pixel stride of " + name + " is " + std::to_string(plane.pixel_stride) +
           ". Give 1 if U and V are apart, or 2 if they are interleaved.");
  }
  check_plane(plane, name, (picture.height + 1) / 2,
              ((picture.width - 1) / 2 * plane.pixel_stride) + 1);
}

}  // namespace

void check_picture(const Picture& picture) {
  check_size("The picture", picture.width, picture.height, kLongestSide);
  if (picture.original_width != 0 || picture.original_height != 0) {
    check_size("The original picture", picture.original_width, picture.original_height,
               kLongestOriginalSide);
  }
  if (picture.format > PixelFormat::kYuv709Video) {
    refuse("There is no pixel format " + std::to_string(static_cast<int>(picture.format)) + ".");
  }
  if (picture.orientation < 1 || picture.orientation > 8) {
    refuse("The picture's EXIF orientation is " + std::to_string(picture.orientation) +
           ". It must be from 1 to 8.");
  }
  if (picture.rotation % 90 != 0) {
    refuse("The picture's rotation is " + std::to_string(picture.rotation) +
           " degrees. It must be a multiple of 90.");
  }
  if (is_yuv(picture.format)) {
    if (picture.read_rows) refuse("A YUV picture must be given as three planes.");
    if (picture.planes[0].pixel_stride != 1) {
      refuse("The pixel stride of the picture's Y plane is " +
             std::to_string(picture.planes[0].pixel_stride) + ". It must be 1.");
    }
    check_plane(picture.planes[0], "the picture's Y plane", picture.height, picture.width);
    check_colour_plane(picture, picture.planes[1], "the picture's U plane");
    check_colour_plane(picture, picture.planes[2], "the picture's V plane");
  } else if (!picture.read_rows) {
    check_plane(picture.planes[0], "the picture", picture.height,
                picture.width * static_cast<std::int64_t>(bytes_per_pixel(picture.format)));
  }
}

bool is_yuv(PixelFormat format) { return format >= PixelFormat::kYuv601Full; }

std::size_t bytes_per_pixel(PixelFormat format) {
  if (format == PixelFormat::kGrey || is_yuv(format)) return 1;
  return format == PixelFormat::kRgb || format == PixelFormat::kBgr ? 3 : 4;
}

int decoding_divisor(std::int64_t width, std::int64_t height) {
  int divisor = 1;
  const double pixels = static_cast<double>(width) * static_cast<double>(height);
  if (pixels > kMostPixelsInFile) {
    throw Error(ErrorCode::kLimitExceeded,
                "The picture is " + format_size(width, height) +
                    " pixels, and at most 268 megapixels are decoded. Give a smaller one.");
  }
  // No side may shrink to nothing.
  while (pixels / divisor / divisor > kMostDecodedPixels && width / divisor >= 2 &&
         height / divisor >= 2 && divisor < kLongestSide) {
    divisor *= 2;
  }
  return divisor;
}

}  // namespace sdkgen_core
