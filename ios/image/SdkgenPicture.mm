#import "SdkgenPicture+Readers.h"
#import "SdkgenPictureBridge.h"

using namespace sdkgen_core::objc;
using sdkgen_core::PixelFormat;
using sdkgen_core::Plane;
// macOS has a global Picture of its own.
using CorePicture = sdkgen_core::Picture;

namespace {

using Reader = std::function<CorePicture()>;

static_assert(SdkgenPixelFormatYuv709Video == static_cast<NSInteger>(PixelFormat::kYuv709Video));

CorePicture without_planes(NSInteger width, NSInteger height, SdkgenPixelFormat format,
                           bool is_yuv) {
  if (format < SdkgenPixelFormatRgba || format > SdkgenPixelFormatYuv709Video) {
    refuse("There is no pixel format " + std::to_string(format) + ".");
  }
  if (is_yuv != (format >= SdkgenPixelFormatYuv601Full)) {
    refuse(is_yuv ? "Three planes need a YUV format. Give other pixels to Picture.pixels."
                  : "A YUV format needs three planes. Give them to Picture.yuv.");
  }
  CorePicture picture;
  picture.width = width;
  picture.height = height;
  picture.format = static_cast<PixelFormat>(format);
  return picture;
}

Plane plane_of(NSData *data, NSInteger row_stride, NSInteger pixel_stride = 1) {
  return {static_cast<const std::uint8_t *>(data.bytes), data.length, row_stride, pixel_stride};
}

#if __has_include(<UIKit/UIKit.h>)
// The two enums have the same names for the same turns, but other numbers.
CGImagePropertyOrientation exif_orientation(UIImageOrientation orientation) {
  switch (orientation) {
    case UIImageOrientationUp:
      break;
    case UIImageOrientationDown:
      return kCGImagePropertyOrientationDown;
    case UIImageOrientationLeft:
      return kCGImagePropertyOrientationLeft;
    case UIImageOrientationRight:
      return kCGImagePropertyOrientationRight;
    case UIImageOrientationUpMirrored:
      return kCGImagePropertyOrientationUpMirrored;
    case UIImageOrientationDownMirrored:
      return kCGImagePropertyOrientationDownMirrored;
    case UIImageOrientationLeftMirrored:
      return kCGImagePropertyOrientationLeftMirrored;
    case UIImageOrientationRightMirrored:
      return kCGImagePropertyOrientationRightMirrored;
  }
  return kCGImagePropertyOrientationUp;
}
#endif

}  // namespace

@implementation SdkgenPicture {
  Reader _read;
  // The core rotates first, and then mirrors.
  NSInteger _rotation;
  bool _isMirrored;
}

- (instancetype)initWithReader:(Reader)read rotation:(NSInteger)rotation mirrored:(bool)isMirrored {
  self = [super init];
  if (self == nil) return nil;
  _read = std::move(read);
  _rotation = rotation;
  _isMirrored = isMirrored;
  return self;
}

+ (SdkgenPicture *)reading:(Reader)read {
  return [[SdkgenPicture alloc] initWithReader:std::move(read) rotation:0 mirrored:false];
}

+ (SdkgenPicture *)url:(NSURL *)url {
  const auto read = [=] {
    ScopedAccess access;
    access.start(url);
    return decode_file(path_of(url));
  };
  return [self reading:read];
}

+ (SdkgenPicture *)path:(NSString *)location {
  NSString *fixed = [location copy];
  return [self reading:[=] { return decode_file(utf8_of(fixed)); }];
}

+ (SdkgenPicture *)data:(NSData *)data {
  NSData *fixed = [data copy];
  return [self reading:[=] { return decode_data(fixed); }];
}

#if __has_include(<UIKit/UIKit.h>)
+ (SdkgenPicture *)uiImage:(UIImage *)image {
  if (image == nil || image.CGImage != nullptr) {
    return [self cgImage:image.CGImage orientation:exif_orientation(image.imageOrientation)];
  }
  const auto read = []() -> CorePicture {
    refuse("The UIImage has no CGImage, as when it was made from a CIImage. Render it with "
           "CIContext.createCGImage, and give that to Picture.cgImage.");
  };
  return [self reading:read];
}
#endif

#if __has_include(<ImageIO/ImageIO.h>)
+ (SdkgenPicture *)cgImage:(CGImageRef)image orientation:(CGImagePropertyOrientation)orientation {
  const auto read = [kept = retained(image), orientation] {
    CorePicture picture = draw_image(kept.get());
    picture.orientation = orientation;
    return picture;
  };
  return [self reading:read];
}

+ (SdkgenPicture *)pixelBuffer:(CVPixelBufferRef)buffer
                   orientation:(CGImagePropertyOrientation)orientation {
  const auto read = [kept = retained(buffer), orientation] {
    CorePicture picture = lock_pixel_buffer(kept);
    picture.orientation = orientation;
    return picture;
  };
  return [self reading:read];
}
#endif

+ (SdkgenPicture *)pixels:(NSData *)pixels
                    width:(NSInteger)width
                   height:(NSInteger)height
                   format:(SdkgenPixelFormat)format
                rowStride:(NSInteger)rowStride {
  NSData *fixed = [pixels copy];
  const auto read = [=] {
    CorePicture picture = without_planes(width, height, format, false);
    picture.planes[0] = plane_of(fixed, rowStride);
    picture.owner = keep_alive(fixed);
    return picture;
  };
  return [self reading:read];
}

+ (SdkgenPicture *)borrowedBytes:(const void *)bytes
                          length:(NSInteger)length
                           width:(NSInteger)width
                          height:(NSInteger)height
                          format:(SdkgenPixelFormat)format
                       rowStride:(NSInteger)rowStride {
  const auto read = [=] {
    if (length < 0) refuse("The length of the picture's bytes is negative.");
    CorePicture picture = without_planes(width, height, format, false);
    picture.planes[0] = {static_cast<const std::uint8_t *>(bytes), static_cast<std::size_t>(length),
                         rowStride, 1};
    return picture;
  };
  return [self reading:read];
}

+ (SdkgenPicture *)yuvWithY:(NSData *)y
                          u:(NSData *)u
                          v:(NSData *)v
                      width:(NSInteger)width
                     height:(NSInteger)height
                     format:(SdkgenPixelFormat)format
                 yRowStride:(NSInteger)yRowStride
                uvRowStride:(NSInteger)uvRowStride
              uvPixelStride:(NSInteger)uvPixelStride {
  NSData *fixedY = [y copy];
  NSData *fixedU = [u copy];
  NSData *fixedV = [v copy];
  const auto read = [=] {
    CorePicture picture = without_planes(width, height, format, true);
    picture.planes = {plane_of(fixedY, yRowStride), plane_of(fixedU, uvRowStride, uvPixelStride),
                      plane_of(fixedV, uvRowStride, uvPixelStride)};
    picture.owner = keep_alive([NSArray arrayWithObjects:fixedY, fixedU, fixedV, nil]);
    return picture;
  };
  return [self reading:read];
}

- (SdkgenPicture *)rotatedByDegrees:(NSInteger)degrees {
  // A wrong angle is kept as it was given, for the error to name.
  if (_rotation % 90 != 0) return self;
  // Turning a mirror image clockwise turns the original the other way.
  const NSInteger turn = _isMirrored ? -(degrees % 360) : degrees % 360;
  const NSInteger rotation = degrees % 90 != 0 ? degrees : (_rotation + turn) % 360;
  return [[SdkgenPicture alloc] initWithReader:_read rotation:rotation mirrored:_isMirrored];
}

- (SdkgenPicture *)mirrored {
  return [[SdkgenPicture alloc] initWithReader:_read rotation:_rotation mirrored:!_isMirrored];
}

- (CorePicture)core {
  CorePicture picture = _read();
  picture.rotation = _rotation;
  picture.is_mirrored = _isMirrored;
  return picture;
}

@end

CorePicture sdkgen_core::objc::core_picture(SdkgenPicture *picture) {
  if (![picture isKindOfClass:[SdkgenPicture class]]) refuse("A Picture was expected.");
  return [picture core];
}
