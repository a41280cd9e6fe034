#import "SdkgenPicture+Readers.h"

#include <algorithm>

#include "core/base/location.h"
#include "core/base/posix_file.h"
#include "core/base/text.h"

namespace sdkgen_core::objc {
namespace {

#if __has_include(<ImageIO/ImageIO.h>)

[[noreturn]] void refuse_file(const std::string &label) {
  throw Error(ErrorCode::kNotAPicture,
              label + " is damaged, or is no picture that Image I/O can decode. Give a JPEG, HEIC "
                      "or PNG file, or give raw pixels to Picture.pixels.");
}

// Zero if it is missing.
std::int64_t number_in(NSDictionary *properties, CFStringRef key) {
  NSNumber *number = [properties objectForKey:(__bridge NSString *)key];
  return [number isKindOfClass:[NSNumber class]] ? number.longLongValue : 0;
}

Shared<CGImageRef> whole_image(CGImageSourceRef source, std::size_t index) {
  // It is drawn once, so a cache would only hold a second copy.
  NSDictionary *options = @{(__bridge NSString *)kCGImageSourceShouldCache : @NO};
  return adopted(CGImageSourceCreateImageAtIndex(source, index, (__bridge CFDictionaryRef)options));
}

Shared<CGImageRef> shrunk_image(CGImageSourceRef source, std::size_t index, std::int64_t longest) {
  NSDictionary *options = @{
    // Without this, the file's own tiny thumbnail would be taken.
    (__bridge NSString *)kCGImageSourceCreateThumbnailFromImageAlways : @YES,
    (__bridge NSString *)kCGImageSourceThumbnailMaxPixelSize : @(longest),
  };
  return adopted(
      CGImageSourceCreateThumbnailAtIndex(source, index, (__bridge CFDictionaryRef)options));
}

Picture decode(const Shared<CGImageSourceRef> &source, const std::string &label) {
  if (!source || CGImageSourceGetCount(source.get()) == 0) refuse_file(label);
  const std::size_t index = CGImageSourceGetPrimaryImageIndex(source.get());
  const auto copied = adopted(CGImageSourceCopyPropertiesAtIndex(source.get(), index, nullptr));
  NSDictionary *properties = (__bridge NSDictionary *)copied.get();
  const std::int64_t width = number_in(properties, kCGImagePropertyPixelWidth);
  const std::int64_t height = number_in(properties, kCGImagePropertyPixelHeight);
  if (width < 1 || height < 1) refuse_file(label);

  const int divisor = decoding_divisor(width, height);
  const std::int64_t longest = (std::max(width, height) + divisor - 1) / divisor;
  const auto image =
      divisor > 1 ? shrunk_image(source.get(), index, longest) : whole_image(source.get(), index);
  if (!image) refuse_file(label);
  Picture picture = draw_image(image.get());
  // Image I/O may learn of damage only while it draws.
  const CGImageSourceStatus status = CGImageSourceGetStatusAtIndex(source.get(), index);
  if (status == kCGImageStatusUnexpectedEOF || status == kCGImageStatusInvalidData ||
      status == kCGImageStatusIncomplete) {
    refuse_file(label);
  }
  if (divisor > 1) {
    picture.original_width = width;
    picture.original_height = height;
  }
  // Some cameras write an orientation of zero, which viewers ignore.
  const std::int64_t orientation = number_in(properties, kCGImagePropertyOrientation);
  picture.orientation = orientation >= 1 && orientation <= 8 ? orientation : 1;
  return picture;
}

Picture decode(NSURL *file, const std::string &label) {
  return decode(adopted(CGImageSourceCreateWithURL((__bridge CFURLRef)file, nullptr)), label);
}

Picture decode(NSData *data, const std::string &label) {
  return decode(adopted(CGImageSourceCreateWithData((__bridge CFDataRef)data, nullptr)), label);
}

#else

Picture decode(id, const std::string &label) {
  throw Error(ErrorCode::kNotAPicture, label + " cannot be decoded, because this system has no "
                                               "Image I/O. Give raw pixels to Picture.pixels.");
}

#endif

// Image I/O does not say why it cannot read a file.
void require_readable(const std::string &path, const std::string &label) {
  const auto status = status_of(path);
  if (!status) throw Error(ErrorCode::kFileNotFound, label + " does not exist. Check its path.");
  if (status->is_folder) throw Error(ErrorCode::kIsFolder, label + " is a folder. Give a file.");
  if (!status->is_regular) {
    throw Error(ErrorCode::kFileUnreadable,
                label + " is no regular file. Read it, and give its bytes to Picture.data.");
  }
  if (!File::open(path).is_open()) {
    const std::string cause = last_system_error();
    throw Error(ErrorCode::kFileUnreadable, label + " cannot be read: " + cause + ".");
  }
}

}  // namespace

Picture decode_file(const std::string &location) {
  if (location.empty() || location.find('\0') != std::string::npos) {
    refuse("The picture's location is empty or holds a NUL.");
  }
  const std::string path = path_of_location(location);
  const std::string label = "The picture " + in_quotes(path);
  require_readable(path, label);
  NSURL *file = [NSURL fileURLWithPath:string_of(path) isDirectory:NO];
  return decode(file, label);
}

Picture decode_data(NSData *data) {
  if (data == nil) refuse("The picture's data is nil.");
  return decode(data, "The picture's data");
}

}  // namespace sdkgen_core::objc
