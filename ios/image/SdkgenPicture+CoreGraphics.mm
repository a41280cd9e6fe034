#import "SdkgenPicture+Readers.h"

#include "core/base/posix_file.h"

#if __has_include(<ImageIO/ImageIO.h>)

namespace sdkgen_core::objc {
namespace {

constexpr std::size_t kPixelSize = 4;

[[noreturn]] void refuse_size(std::size_t width, std::size_t height) {
  throw Error(ErrorCode::kOutOfMemory, "There is no memory to draw a picture of " +
                                           std::to_string(width) + " by " + std::to_string(height) +
                                           " pixels. Give a smaller one.");
}

}  // namespace

// It is drawn once and whole. Core Graphics may decode an image again for each band that is drawn,
// and does not tell whether it will.
Picture draw_image(CGImageRef image) {
  if (image == nullptr) refuse("The image is nil.");
  Picture picture;
  picture.original_width = static_cast<std::int64_t>(CGImageGetWidth(image));
  picture.original_height = static_cast<std::int64_t>(CGImageGetHeight(image));
  const int divisor = decoding_divisor(picture.original_width, picture.original_height);
  picture.width = (picture.original_width + divisor - 1) / divisor;
  picture.height = (picture.original_height + divisor - 1) / divisor;
  const auto width = static_cast<std::size_t>(picture.width);
  const auto height = static_cast<std::size_t>(picture.height);
  const std::size_t row_size = width * kPixelSize;

  // New pages are zero, which is transparent, and go back to the system after the call.
  const auto pixels = std::make_shared<Mapping>(Mapping::anonymous(row_size * height));
  if (pixels->empty()) refuse_size(width, height);
  const auto srgb = adopted(CGColorSpaceCreateWithName(kCGColorSpaceSRGB));
  const auto layout = static_cast<std::uint32_t>(kCGImageAlphaPremultipliedLast) |
                      static_cast<std::uint32_t>(kCGBitmapByteOrder32Big);
  const auto context = adopted(
      CGBitmapContextCreate(pixels->data(), width, height, 8, row_size, srgb.get(), layout));
  if (!context) refuse_size(width, height);
  CGContextSetInterpolationQuality(context.get(),
                                   divisor > 1 ? kCGInterpolationHigh : kCGInterpolationNone);
  const CGRect whole = CGRectMake(0, 0, static_cast<CGFloat>(width), static_cast<CGFloat>(height));
  CGContextDrawImage(context.get(), whole, image);

  picture.format = PixelFormat::kRgbaPremultiplied;
  picture.planes[0] = {pixels->data(), pixels->size(), static_cast<std::int64_t>(row_size), 1};
  picture.owner = pixels;
  return picture;
}

}  // namespace sdkgen_core::objc

#endif
