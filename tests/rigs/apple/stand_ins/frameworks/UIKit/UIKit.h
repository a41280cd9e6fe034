// A stand-in for as much of UIKit as an SDK uses.

#import <CoreGraphics/CoreGraphics.h>

typedef CF_ENUM(NSInteger, UIImageOrientation) {
  UIImageOrientationUp,
  UIImageOrientationDown,
  UIImageOrientationLeft,
  UIImageOrientationRight,
  UIImageOrientationUpMirrored,
  UIImageOrientationDownMirrored,
  UIImageOrientationLeftMirrored,
  UIImageOrientationRightMirrored,
};

NS_SWIFT_SENDABLE
@interface UIImage : NSObject
- (instancetype)initWithCGImage:(CGImageRef)image
                          scale:(CGFloat)scale
                    orientation:(UIImageOrientation)orientation;
// NULL for an image that was made from a CIImage.
@property(nonatomic, readonly) CGImageRef CGImage;
@property(nonatomic, readonly) UIImageOrientation imageOrientation;
@end
