// A stand-in for as much of Core Graphics as an SDK uses.

#import <CoreTypes.h>

typedef double CGFloat;
typedef struct CF_BRIDGED_TYPE(id) CGColorSpace *CGColorSpaceRef;
typedef struct CF_BRIDGED_TYPE(id) CGContext *CGContextRef;
typedef struct CF_BRIDGED_TYPE(id) CGImage *CGImageRef;

typedef struct CGRect {
  CGFloat x, y, width, height;
} CGRect;

typedef CF_ENUM(uint32_t, CGImageAlphaInfo) {
  kCGImageAlphaPremultipliedLast = 1,
  kCGImageAlphaPremultipliedFirst = 2,
};

typedef CF_ENUM(uint32_t, CGBitmapInfo) {
  kCGBitmapAlphaInfoMask = 0x1F,
  kCGBitmapByteOrderMask = 0x7000,
  kCGBitmapByteOrder32Little = 2 << 12,
  kCGBitmapByteOrder32Big = 4 << 12,
};

typedef CF_ENUM(int32_t, CGInterpolationQuality) {
  kCGInterpolationNone = 1,
  kCGInterpolationHigh = 3,
};

extern const CFStringRef kCGColorSpaceSRGB;

CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width, CGFloat height);
size_t CGImageGetWidth(CGImageRef image);
size_t CGImageGetHeight(CGImageRef image);
CGColorSpaceRef CGColorSpaceCreateWithName(CFStringRef name);
CGContextRef CGBitmapContextCreate(void *data, size_t width, size_t height, size_t bitsPerComponent,
                                   size_t bytesPerRow, CGColorSpaceRef space, uint32_t bitmapInfo);
void CGContextSetInterpolationQuality(CGContextRef context, CGInterpolationQuality quality);
void CGContextDrawImage(CGContextRef context, CGRect rect, CGImageRef image);

// On macOS, Core Video's headers bring in this name from QuickDraw.
struct Picture;
