#import <Foundation/Foundation.h>

// Every Apple system has the first three. Raw pixels work without them, as on GNUstep.
#if __has_include(<ImageIO/ImageIO.h>)
#import <CoreGraphics/CoreGraphics.h>
#import <CoreVideo/CoreVideo.h>
#import <ImageIO/ImageIO.h>
#endif
#if __has_include(<UIKit/UIKit.h>)
#import <UIKit/UIKit.h>
#endif

#import "SdkgenValue.h"

NS_ASSUME_NONNULL_BEGIN

/// Named by the order of the bytes in memory, with a byte for each channel. A YUV format names its
/// matrix, BT.601 or BT.709, and its range: "video" is from 16 to 235.
typedef NS_ENUM(NSInteger, SdkgenPixelFormat) {
  SdkgenPixelFormatRgba,
  SdkgenPixelFormatBgra,
  SdkgenPixelFormatRgbaPremultiplied,
  SdkgenPixelFormatBgraPremultiplied,
  SdkgenPixelFormatRgb,
  SdkgenPixelFormatBgr,
  SdkgenPixelFormatGrey,
  SdkgenPixelFormatYuv601Full,
  SdkgenPixelFormatYuv601Video,
  SdkgenPixelFormatYuv709Full,
  SdkgenPixelFormatYuv709Video,
} NS_SWIFT_NAME(PixelFormat);

/// A picture for a model. Nothing is opened, decoded or checked until a model is given it, so a
/// call in the background does all of that there. It keeps its image, buffer or data alive.
NS_SWIFT_NAME(Picture)
NS_SWIFT_SENDABLE
@interface SdkgenPicture : NSObject

- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;

/// A file that Image I/O decodes, such as a JPEG, HEIC or PNG, turned upright by its EXIF
/// orientation. If the URL is security-scoped, the SDK starts and stops the access itself.
+ (SdkgenPicture *)url:(NSURL *)url NS_SWIFT_NAME(url(_:));

/// Such a file by its path, or by its file URL as a string.
+ (SdkgenPicture *)path:(NSString *)location NS_SWIFT_NAME(path(_:));

/// The bytes of such a file.
+ (SdkgenPicture *)data:(NSData *)data NS_SWIFT_NAME(data(_:));

#if __has_include(<UIKit/UIKit.h>)
/// An image, turned upright by its `imageOrientation`. Positions in it are in pixels, not points.
+ (SdkgenPicture *)uiImage:(UIImage *)image NS_SWIFT_NAME(uiImage(_:));
#endif

#if __has_include(<ImageIO/ImageIO.h>)
/// An image of any color space, depth and alpha. It is converted to 8-bit sRGB.
+ (SdkgenPicture *)cgImage:(CGImageRef)image
               orientation:(CGImagePropertyOrientation)orientation
    NS_SWIFT_NAME(cgImage(_:orientation:));

/// A frame, which is read where it lies. It may be 8-bit YUV 4:2:0 with two or three planes,
/// 32BGRA, 32RGBA, 24RGB, 24BGR or OneComponent8. Do not write to it before the model's call has
/// ended.
+ (SdkgenPicture *)pixelBuffer:(CVPixelBufferRef)buffer
                   orientation:(CGImagePropertyOrientation)orientation
    NS_SWIFT_NAME(pixelBuffer(_:orientation:));
#endif

/// Rows of pixels that start `rowStride` bytes apart, without a copy. Data that is mutable, or does
/// not own its bytes, is copied.
+ (SdkgenPicture *)pixels:(NSData *)pixels
                    width:(NSInteger)width
                   height:(NSInteger)height
                   format:(SdkgenPixelFormat)format
                rowStride:(NSInteger)rowStride
    NS_SWIFT_NAME(pixels(_:width:height:format:rowStride:));

/// The same in your own memory, which must outlive every call that is given the picture.
+ (SdkgenPicture *)borrowedBytes:(const void *)bytes
                          length:(NSInteger)length
                           width:(NSInteger)width
                          height:(NSInteger)height
                          format:(SdkgenPixelFormat)format
                       rowStride:(NSInteger)rowStride
    NS_SWIFT_NAME(borrowedBytes(_:length:width:height:format:rowStride:));

/// Three planes, of which U and V have half the width and height, rounded up. `uvPixelStride` is 2
/// where those two are interleaved, and else 1.
+ (SdkgenPicture *)yuvWithY:(NSData *)y
                          u:(NSData *)u
                          v:(NSData *)v
                      width:(NSInteger)width
                     height:(NSInteger)height
                     format:(SdkgenPixelFormat)format
                 yRowStride:(NSInteger)yRowStride
                uvRowStride:(NSInteger)uvRowStride
              uvPixelStride:(NSInteger)uvPixelStride
    NS_SWIFT_NAME(yuv(y:u:v:width:height:format:yRowStride:uvRowStride:uvPixelStride:));

/// This picture turned clockwise by a multiple of 90 degrees. No pixel is copied.
- (SdkgenPicture *)rotatedByDegrees:(NSInteger)degrees NS_SWIFT_NAME(rotated(degrees:));

/// This picture with left and right swapped. No pixel is copied.
- (SdkgenPicture *)mirrored;

@end

/// A model's input that was made from a picture, and the way back to positions in that picture.
NS_SWIFT_NAME(PreparedPicture)
NS_SWIFT_SENDABLE
@interface SdkgenPreparedPicture<Input : SdkgenNumericTensor *> : NSObject
- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;
@property(nonatomic, readonly) Input tensor;
/// The size in pixels of the upright picture, after any rotation.
@property(nonatomic, readonly) NSInteger pictureWidth;
@property(nonatomic, readonly) NSInteger pictureHeight;
/// Turns a distance from the input's left edge, in pixels, into one from the upright picture's.
- (double)toPictureX:(double)inputX NS_SWIFT_NAME(toPictureX(_:));
/// Turns a distance from the input's top edge, in pixels, into one from the upright picture's.
- (double)toPictureY:(double)inputY NS_SWIFT_NAME(toPictureY(_:));
@end

NS_ASSUME_NONNULL_END
