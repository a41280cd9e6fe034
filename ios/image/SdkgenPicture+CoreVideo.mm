#import "SdkgenPicture+Readers.h"

#include <algorithm>

#include "core/base/text.h"

#if __has_include(<ImageIO/ImageIO.h>)

namespace sdkgen_core::objc {
namespace {

// The buffer's memory can be read for as long as this lives.
class ReadLock {
 public:
  explicit ReadLock(Shared<CVPixelBufferRef> buffer) : buffer_(std::move(buffer)) {
    const CVReturn result =
        CVPixelBufferLockBaseAddress(buffer_.get(), kCVPixelBufferLock_ReadOnly);
    if (result != kCVReturnSuccess) {
      refuse("The pixel buffer cannot be locked for reading (Core Video's error " +
             std::to_string(result) + "). Protected video cannot be read.");
    }
  }
  ReadLock(const ReadLock &) = delete;
  ReadLock &operator=(const ReadLock &) = delete;
  ~ReadLock() { CVPixelBufferUnlockBaseAddress(buffer_.get(), kCVPixelBufferLock_ReadOnly); }

 private:
  Shared<CVPixelBufferRef> buffer_;
};

// Most formats are four letters, and the oldest are small numbers.
std::string name_of_format(OSType format) {
  std::string letters;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) letters += static_cast<char>(format >> shift);
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  const bool is_name = std::all_of(letters.begin(), letters.end(), is_printable);
  return is_name ? in_quotes(letters) : std::to_string(format);
}

id attachment_of(CVPixelBufferRef buffer, CFStringRef key) {
  return (__bridge_transfer id)CVBufferCopyAttachment(buffer, key, nullptr);
}

PixelFormat yuv_format(CVPixelBufferRef buffer, bool is_full_range) {
  id matrix = attachment_of(buffer, kCVImageBufferYCbCrMatrixKey);
  if ([matrix isEqual:(__bridge id)kCVImageBufferYCbCrMatrix_ITU_R_709_2]) {
    return is_full_range ? PixelFormat::kYuv709Full : PixelFormat::kYuv709Video;
  }
  if (matrix == nil || [matrix isEqual:(__bridge id)kCVImageBufferYCbCrMatrix_ITU_R_601_4]) {
    return is_full_range ? PixelFormat::kYuv601Full : PixelFormat::kYuv601Video;
  }
  refuse("The pixel buffer's YCbCr matrix is " + in_quotes(utf8_of([matrix description])) +
         ", and the SDK has only BT.601 and BT.709. Ask its source for kCVPixelFormatType_32BGRA.");
}

Plane plane_at(CVPixelBufferRef buffer, std::size_t index) {
  const std::size_t row_stride = CVPixelBufferGetBytesPerRowOfPlane(buffer, index);
  return {static_cast<const std::uint8_t *>(CVPixelBufferGetBaseAddressOfPlane(buffer, index)),
          row_stride * CVPixelBufferGetHeightOfPlane(buffer, index),
          static_cast<std::int64_t>(row_stride), 1};
}

void read_two_planes(CVPixelBufferRef buffer, bool is_full_range, Picture &picture) {
  picture.format = yuv_format(buffer, is_full_range);
  Plane u = plane_at(buffer, 1);
  u.pixel_stride = 2;
  Plane v = u;
  if (v.bytes != nullptr && v.size > 0) {
    ++v.bytes;
    --v.size;
  }
  picture.planes = {plane_at(buffer, 0), u, v};
}

void read_three_planes(CVPixelBufferRef buffer, bool is_full_range, Picture &picture) {
  picture.format = yuv_format(buffer, is_full_range);
  picture.planes = {plane_at(buffer, 0), plane_at(buffer, 1), plane_at(buffer, 2)};
}

void read_packed(CVPixelBufferRef buffer, PixelFormat format, Picture &picture) {
  picture.format = format;
  const std::size_t row_stride = CVPixelBufferGetBytesPerRow(buffer);
  picture.planes[0] = {static_cast<const std::uint8_t *>(CVPixelBufferGetBaseAddress(buffer)),
                       row_stride * CVPixelBufferGetHeight(buffer),
                       static_cast<std::int64_t>(row_stride), 1};
}

void read_with_alpha(CVPixelBufferRef buffer, bool is_bgr, Picture &picture) {
  id mode = attachment_of(buffer, kCVImageBufferAlphaChannelModeKey);
  const PixelFormat straight = is_bgr ? PixelFormat::kBgra : PixelFormat::kRgba;
  // Apple's frameworks draw premultiplied pixels, and seldom say so.
  const PixelFormat premultiplied =
      is_bgr ? PixelFormat::kBgraPremultiplied : PixelFormat::kRgbaPremultiplied;
  const bool is_straight = [mode isEqual:(__bridge id)kCVImageBufferAlphaChannelMode_StraightAlpha];
  read_packed(buffer, is_straight ? straight : premultiplied, picture);
}

using ReadPlanes = void (*)(CVPixelBufferRef, Picture &);

ReadPlanes reader_of(OSType format) {
  switch (format) {
    case kCVPixelFormatType_32BGRA:
      return [](auto buffer, auto &out) { read_with_alpha(buffer, true, out); };
    case kCVPixelFormatType_32RGBA:
      return [](auto buffer, auto &out) { read_with_alpha(buffer, false, out); };
    case kCVPixelFormatType_24RGB:
      return [](auto buffer, auto &out) { read_packed(buffer, PixelFormat::kRgb, out); };
    case kCVPixelFormatType_24BGR:
      return [](auto buffer, auto &out) { read_packed(buffer, PixelFormat::kBgr, out); };
    case kCVPixelFormatType_OneComponent8:
      return [](auto buffer, auto &out) { read_packed(buffer, PixelFormat::kGrey, out); };
    case kCVPixelFormatType_420YpCbCr8BiPlanarVideoRange:
      return [](auto buffer, auto &out) { read_two_planes(buffer, false, out); };
    case kCVPixelFormatType_420YpCbCr8BiPlanarFullRange:
      return [](auto buffer, auto &out) { read_two_planes(buffer, true, out); };
    case kCVPixelFormatType_420YpCbCr8Planar:
      return [](auto buffer, auto &out) { read_three_planes(buffer, false, out); };
    case kCVPixelFormatType_420YpCbCr8PlanarFullRange:
      return [](auto buffer, auto &out) { read_three_planes(buffer, true, out); };
    default:
      refuse("The SDK cannot read a pixel buffer of the format " + name_of_format(format) +
             ". Ask its source for kCVPixelFormatType_420YpCbCr8BiPlanarFullRange or "
             "kCVPixelFormatType_32BGRA.");
  }
}

}  // namespace

Picture lock_pixel_buffer(const Shared<CVPixelBufferRef> &buffer) {
  if (!buffer) refuse("The pixel buffer is nil.");
  const ReadPlanes read_planes = reader_of(CVPixelBufferGetPixelFormatType(buffer.get()));
  Picture picture;
  picture.owner = std::make_shared<ReadLock>(buffer);
  picture.width = static_cast<std::int64_t>(CVPixelBufferGetWidth(buffer.get()));
  picture.height = static_cast<std::int64_t>(CVPixelBufferGetHeight(buffer.get()));
  read_planes(buffer.get(), picture);
  return picture;
}

}  // namespace sdkgen_core::objc

#endif
