// Stand-ins for Apple's picture frameworks. They do what Apple's headers document, and abort where
// those leave the behaviour undefined. It is one file, because each takes seconds to compile.

#import "StandIns.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>

using stand_in::Bytes;
using stand_in::Pixels;
using stand_in::record;

// On GNUstep, no code with ARC may run before main.
[[clang::require_constant_initialization]] stand_in::Record stand_in::record;

#define CONSTANT(name, text) const CFStringRef name = (__bridge CFStringRef)text
CONSTANT(kCGColorSpaceSRGB, @"kCGColorSpaceSRGB");
CONSTANT(kCGImagePropertyOrientation, @"Orientation");
CONSTANT(kCGImagePropertyPixelWidth, @"PixelWidth");
CONSTANT(kCGImagePropertyPixelHeight, @"PixelHeight");
CONSTANT(kCGImageSourceShouldCache, @"ShouldCache");
CONSTANT(kCGImageSourceCreateThumbnailFromImageAlways, @"CreateThumbnailFromImageAlways");
CONSTANT(kCGImageSourceThumbnailMaxPixelSize, @"ThumbnailMaxPixelSize");
CONSTANT(kCVImageBufferYCbCrMatrixKey, @"CVImageBufferYCbCrMatrix");
CONSTANT(kCVImageBufferYCbCrMatrix_ITU_R_601_4, @"ITU_R_601_4");
CONSTANT(kCVImageBufferYCbCrMatrix_ITU_R_709_2, @"ITU_R_709_2");
CONSTANT(kCVImageBufferYCbCrMatrix_ITU_R_2020, @"ITU_R_2020");
CONSTANT(kCVImageBufferAlphaChannelModeKey, @"AlphaChannelMode");
CONSTANT(kCVImageBufferAlphaChannelMode_StraightAlpha, @"StraightAlpha");

// Core Foundation

// Every Core Foundation object is also an Objective-C one.
@interface StandInObject : NSObject {
 @public
  std::shared_ptr<void> content;
}
@end

@implementation StandInObject

- (void)dealloc {
  --record.live_objects;
}

@end

namespace {

void require(bool holds, const char *rule) {
  if (holds) return;
  std::fprintf(stderr, "A stand-in was misused: %s.\n", rule);
  std::abort();
}

template <typename Ref, typename Content>
Ref create(std::shared_ptr<Content> content) {
  StandInObject *object = [[StandInObject alloc] init];
  object->content = std::move(content);
  ++record.live_objects;
  return static_cast<Ref>((__bridge_retained void *)object);
}

template <typename Content>
Content &content_of(const void *object) {
  require(object != nullptr, "an object must not be NULL");
  return *static_cast<Content *>(((__bridge StandInObject *)object)->content.get());
}

id option(CFDictionaryRef options, CFStringRef key) {
  return [(__bridge NSDictionary *)options objectForKey:(__bridge id)key];
}

}  // namespace

CFTypeRef CFRetain(CFTypeRef object) {
  require(object != nullptr, "CFRetain takes no NULL");
  return (__bridge_retained CFTypeRef)(__bridge id)object;
}

void CFRelease(CFTypeRef object) {
  require(object != nullptr, "CFRelease takes no NULL");
  [[maybe_unused]] id released = (__bridge_transfer id)object;
}

// Core Graphics

namespace {

struct Image {
  Pixels pixels;
  std::size_t width;
  std::size_t height;
  bool is_cached = false;
};

struct Bitmap {
  std::uint8_t *data;
  std::size_t width;
  std::size_t height;
  std::size_t row_size;
  // Where red, green, blue and alpha lie in a pixel.
  std::array<std::size_t, 4> places;
  CGInterpolationQuality quality = kCGInterpolationNone;
};

CGImageRef create_image(Image image) {
  return create<CGImageRef>(std::make_shared<Image>(std::move(image)));
}

}  // namespace

CGImageRef stand_in::create_image(const Pixels &pixels, std::size_t width, std::size_t height) {
  return ::create_image({pixels, width, height});
}

CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width, CGFloat height) {
  return {x, y, width, height};
}

size_t CGImageGetWidth(CGImageRef image) { return content_of<Image>(image).width; }
size_t CGImageGetHeight(CGImageRef image) { return content_of<Image>(image).height; }

CGColorSpaceRef CGColorSpaceCreateWithName(CFStringRef name) {
  return name == kCGColorSpaceSRGB ? create<CGColorSpaceRef>(std::make_shared<int>()) : nullptr;
}

CGContextRef CGBitmapContextCreate(void *data, size_t width, size_t height, size_t bitsPerComponent,
                                   size_t bytesPerRow, CGColorSpaceRef space, uint32_t bitmapInfo) {
  const uint32_t alpha = bitmapInfo & kCGBitmapAlphaInfoMask;
  const bool is_last = alpha == kCGImageAlphaPremultipliedLast;
  if (space == nullptr || bitsPerComponent != 8 || width == 0 || height == 0 ||
      bytesPerRow < width * 4 || bytesPerRow % 4 != 0 ||
      (!is_last && alpha != kCGImageAlphaPremultipliedFirst)) {
    return nullptr;
  }
  Bitmap bitmap{static_cast<std::uint8_t *>(data), width, height, bytesPerRow, {0, 1, 2, 3}};
  const bool is_little = (bitmapInfo & kCGBitmapByteOrderMask) == kCGBitmapByteOrder32Little;
  for (std::size_t &place : bitmap.places) {
    if (!is_last) place = (place + 1) % 4;
    if (is_little) place = 3 - place;
  }
  return create<CGContextRef>(std::make_shared<Bitmap>(bitmap));
}

void CGContextSetInterpolationQuality(CGContextRef context, CGInterpolationQuality quality) {
  content_of<Bitmap>(context).quality = quality;
}

// It blends over what the bitmap holds, whose first row is the image's top. It takes the nearest
// pixel, whatever the quality.
void CGContextDrawImage(CGContextRef context, CGRect rect, CGImageRef drawn) {
  if (record.before_draw) (*record.before_draw)();
  const Bitmap &bitmap = content_of<Bitmap>(context);
  const Image &image = content_of<Image>(drawn);
  require(rect.x == 0 && rect.y == 0 && rect.width == static_cast<CGFloat>(bitmap.width) &&
              rect.height == static_cast<CGFloat>(bitmap.height),
          "the stand-in draws only over a whole bitmap");
  require(bitmap.width == image.width || bitmap.quality == kCGInterpolationHigh,
          "shrinking without interpolation skips pixels");
  ++record.draws;
  record.bitmap_width = bitmap.width;
  record.image_width = image.width;
  record.image_was_cached = image.is_cached;
  const Pixels &from = image.pixels;
  for (std::size_t y = 0; y < bitmap.height; ++y) {
    const std::uint8_t *row = &from.rgba[y * from.height / bitmap.height * from.width * 4];
    for (std::size_t x = 0; x < bitmap.width; ++x) {
      const std::uint8_t *over = row + (x * from.width / bitmap.width * 4);
      std::uint8_t *under = bitmap.data + (y * bitmap.row_size) + (x * 4);
      for (std::size_t channel = 0; channel < 4; ++channel) {
        std::uint8_t &level = under[bitmap.places[channel]];
        const int colour = channel == 3 ? 255 : over[channel];
        level = static_cast<std::uint8_t>((colour * over[3] + level * (255 - over[3]) + 127) / 255);
      }
    }
  }
}

// Image I/O

namespace {

constexpr std::uint64_t kMagic = 0x6e692d646e617473;

struct Header {
  std::uint64_t magic;
  std::size_t width, height, pixels_width, pixels_height, primary_index;
  long orientation;
};

struct Source {
  // Zero if the type is unknown.
  Header header{};
  Pixels pixels;
  bool is_cut_short = false;
};

Pixels black() { return {1, 1, {0, 0, 0, 255}}; }

Image image_in(CGImageSourceRef file, size_t index) {
  const Source &source = content_of<Source>(file);
  require(index < CGImageSourceGetCount(file), "an index must be below the count");
  const bool is_primary = index == source.header.primary_index;
  return {is_primary ? source.pixels : black(), source.header.width, source.header.height};
}

}  // namespace

NSData *stand_in::encoded(const File &file) {
  const Header header{kMagic,
                      file.width,
                      file.height,
                      file.pixels.width,
                      file.pixels.height,
                      file.primary_index,
                      file.orientation};
  NSMutableData *data = [NSMutableData dataWithBytes:&header length:sizeof header];
  [data appendBytes:file.pixels.rgba.data() length:file.pixels.rgba.size()];
  return data;
}

CGImageSourceRef CGImageSourceCreateWithURL(CFURLRef url, CFDictionaryRef options) {
  NSData *data = [NSData dataWithContentsOfFile:((__bridge NSURL *)url).path];
  return data != nil ? CGImageSourceCreateWithData((__bridge CFDataRef)data, options) : nullptr;
}

// Data of an unknown type still gives a source, which has no images.
CGImageSourceRef CGImageSourceCreateWithData(CFDataRef given, CFDictionaryRef) {
  require(given != nullptr, "the data must not be NULL");
  NSData *data = (__bridge NSData *)given;
  const auto *bytes = static_cast<const std::uint8_t *>(data.bytes);
  const auto source = std::make_shared<Source>();
  if (data.length >= sizeof(Header) && std::memcmp(bytes, &kMagic, sizeof kMagic) == 0) {
    std::memcpy(&source->header, bytes, sizeof(Header));
    Pixels &pixels = source->pixels;
    pixels = {source->header.pixels_width, source->header.pixels_height,
              Bytes(bytes + sizeof(Header), bytes + data.length)};
    source->is_cut_short = pixels.rgba.size() < pixels.width * pixels.height * 4;
    pixels.rgba.resize(pixels.width * pixels.height * 4);
  }
  return create<CGImageSourceRef>(source);
}

size_t CGImageSourceGetCount(CGImageSourceRef source) {
  const Header &header = content_of<Source>(source).header;
  return header.magic == kMagic ? header.primary_index + 1 : 0;
}

size_t CGImageSourceGetPrimaryImageIndex(CGImageSourceRef source) {
  return content_of<Source>(source).header.primary_index;
}

CGImageSourceStatus CGImageSourceGetStatusAtIndex(CGImageSourceRef source, size_t) {
  const bool is_cut_short = content_of<Source>(source).is_cut_short;
  return is_cut_short ? kCGImageStatusUnexpectedEOF : kCGImageStatusComplete;
}

CFDictionaryRef CGImageSourceCopyPropertiesAtIndex(CGImageSourceRef source, size_t index,
                                                   CFDictionaryRef) {
  const Image image = image_in(source, index);
  NSMutableDictionary *properties = [NSMutableDictionary dictionary];
  [properties setObject:@(image.width) forKey:(__bridge NSString *)kCGImagePropertyPixelWidth];
  [properties setObject:@(image.height) forKey:(__bridge NSString *)kCGImagePropertyPixelHeight];
  if (const long orientation = content_of<Source>(source).header.orientation; orientation >= 0) {
    [properties setObject:@(orientation) forKey:(__bridge NSString *)kCGImagePropertyOrientation];
  }
  return (__bridge_retained CFDictionaryRef)properties;
}

// Neither this nor a thumbnail is turned by the orientation.
CGImageRef CGImageSourceCreateImageAtIndex(CGImageSourceRef source, size_t index,
                                           CFDictionaryRef options) {
  Image image = image_in(source, index);
  image.is_cached = ![option(options, kCGImageSourceShouldCache) isEqual:@NO];
  return create_image(image);
}

CGImageRef CGImageSourceCreateThumbnailAtIndex(CGImageSourceRef source, size_t index,
                                               CFDictionaryRef options) {
  Image image = image_in(source, index);
  if (![option(options, kCGImageSourceCreateThumbnailFromImageAlways) isEqual:@YES]) {
    return create_image({black(), 160, 120});
  }
  const std::size_t longest = std::max(image.width, image.height);
  NSNumber *limit = option(options, kCGImageSourceThumbnailMaxPixelSize);
  const std::size_t wanted = limit != nil ? std::min(longest, limit.unsignedLongValue) : longest;
  image.width = image.width * wanted / longest;
  image.height = image.height * wanted / longest;
  return create_image(image);
}

// Core Video

namespace {

struct Plane {
  std::size_t height;
  std::size_t row_stride;
  Bytes bytes;
};

struct Buffer {
  OSType format;
  std::size_t width;
  std::size_t height;
  NSDictionary *attachments;
  bool can_lock;
  std::vector<Plane> stored;
  std::mutex mutex;
  int locks = 0;
  // A copy that lives only while the buffer is locked, so that ASan sees any later read.
  std::vector<Plane> mapped;

  ~Buffer() { require(locks == 0, "a buffer must be unlocked before it is freed"); }
};

const Plane &plane_of(CVPixelBufferRef buffer, size_t index, bool is_planar) {
  const std::vector<Plane> &planes = content_of<Buffer>(buffer).stored;
  require(is_planar == (planes.size() > 1), "a planar buffer is read by plane, and no other is");
  return planes.at(index);
}

void *address_of(CVPixelBufferRef buffer, size_t index, bool is_planar) {
  plane_of(buffer, index, is_planar);
  Buffer &content = content_of<Buffer>(buffer);
  const std::scoped_lock lock(content.mutex);
  require(content.locks > 0, "an address needs a lock");
  return content.mapped[index].bytes.data();
}

}  // namespace

CVPixelBufferRef stand_in::create_pixel_buffer(OSType format, std::size_t width, std::size_t height,
                                               const std::vector<Bytes> &planes,
                                               NSDictionary *attachments, bool can_lock) {
  const auto buffer = std::make_shared<Buffer>();
  buffer->format = format;
  buffer->width = width;
  buffer->height = height;
  buffer->attachments = attachments;
  buffer->can_lock = can_lock;
  for (const Bytes &given : planes) {
    const std::size_t rows = buffer->stored.empty() ? height : (height + 1) / 2;
    const std::size_t row_size = given.size() / rows;
    // No two planes have the same padding.
    const std::size_t stride = row_size + (16 * (buffer->stored.size() + 1));
    Plane plane{rows, stride, Bytes(rows * stride, 0xAB)};
    for (std::size_t y = 0; y < rows; ++y) {
      std::copy_n(&given[y * row_size], row_size, &plane.bytes[y * stride]);
    }
    buffer->stored.push_back(std::move(plane));
  }
  return create<CVPixelBufferRef>(buffer);
}

CFTypeRef CVBufferCopyAttachment(CVBufferRef buffer, CFStringRef key, uint32_t *) {
  NSDictionary *attachments = content_of<Buffer>(buffer).attachments;
  return (__bridge_retained CFTypeRef)[attachments objectForKey:(__bridge id)key];
}

CVReturn CVPixelBufferLockBaseAddress(CVPixelBufferRef buffer, CVPixelBufferLockFlags flags) {
  require(flags == kCVPixelBufferLock_ReadOnly, "a lock for writing drops the buffer's caches");
  Buffer &content = content_of<Buffer>(buffer);
  if (!content.can_lock) return kCVReturnError;
  const std::scoped_lock lock(content.mutex);
  if (content.locks++ == 0) content.mapped = content.stored;
  ++record.locks;
  return kCVReturnSuccess;
}

CVReturn CVPixelBufferUnlockBaseAddress(CVPixelBufferRef buffer, CVPixelBufferLockFlags flags) {
  Buffer &content = content_of<Buffer>(buffer);
  const std::scoped_lock lock(content.mutex);
  require(content.locks > 0 && flags == kCVPixelBufferLock_ReadOnly, "an unlock matches a lock");
  if (--content.locks == 0) content.mapped.clear();
  --record.locks;
  return kCVReturnSuccess;
}

OSType CVPixelBufferGetPixelFormatType(CVPixelBufferRef buffer) {
  return content_of<Buffer>(buffer).format;
}

size_t CVPixelBufferGetWidth(CVPixelBufferRef buffer) { return content_of<Buffer>(buffer).width; }
size_t CVPixelBufferGetHeight(CVPixelBufferRef buffer) { return content_of<Buffer>(buffer).height; }

size_t CVPixelBufferGetBytesPerRow(CVPixelBufferRef buffer) {
  return plane_of(buffer, 0, false).row_stride;
}

void *CVPixelBufferGetBaseAddress(CVPixelBufferRef buffer) { return address_of(buffer, 0, false); }

size_t CVPixelBufferGetHeightOfPlane(CVPixelBufferRef buffer, size_t plane) {
  return plane_of(buffer, plane, true).height;
}

size_t CVPixelBufferGetBytesPerRowOfPlane(CVPixelBufferRef buffer, size_t plane) {
  return plane_of(buffer, plane, true).row_stride;
}

void *CVPixelBufferGetBaseAddressOfPlane(CVPixelBufferRef buffer, size_t plane) {
  return address_of(buffer, plane, true);
}

// UIKit

@implementation UIImage {
  id _image;
}

- (instancetype)initWithCGImage:(CGImageRef)image
                          scale:(CGFloat)scale
                    orientation:(UIImageOrientation)orientation {
  self = [super init];
  _image = (__bridge id)image;
  _imageOrientation = orientation;
  return self;
}

- (CGImageRef)CGImage {
  return (__bridge CGImageRef)_image;
}

@end
