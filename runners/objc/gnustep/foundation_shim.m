// Mends what GNUstep Base 1.28 lacks or gets wrong. Compile it without ARC.

#import "AppleCompat.h"

#include <Block.h>
#include <objc/runtime.h>

@implementation NSURL (AppleCompat)

static NSMutableArray *recorded;

static void record(NSString *call, NSURL *url) {
  [recorded addObject:[NSString stringWithFormat:@"%@ %@", call, url.path]];
}

// Recording starts with the first call to this.
+ (NSArray *)recordedCalls {
  if (recorded == nil) recorded = [NSMutableArray new];
  return recorded;
}

- (BOOL)startAccessingSecurityScopedResource {
  record(@"start", self);
  return YES;
}

- (void)stopAccessingSecurityScopedResource {
  record(@"stop", self);
}

- (BOOL)setResourceValue:(id)value forKey:(NSString *)key error:(NSError **)error {
  record(key, self);
  return YES;
}

@end

// GNUstep's own -initWithBytesNoCopy:length:deallocator: loses the bytes.
@interface ShimData : NSData {
 @public
  void *start;
  NSUInteger size;
  void (^deallocator)(void *, NSUInteger);
}
@end

@implementation ShimData

- (const void *)bytes {
  return start;
}

- (NSUInteger)length {
  return size;
}

- (id)copyWithZone:(NSZone *)zone {
  return [self retain];
}

- (void)dealloc {
  if (deallocator != NULL) deallocator(start, size);
  _Block_release(deallocator);
  [super dealloc];
}

@end

static id initWithoutCopy(id self, SEL selector, void *start, NSUInteger size, void *deallocator) {
  [self release];
  ShimData *data = [ShimData alloc];
  data->start = start;
  data->size = size;
  data->deallocator = _Block_copy(deallocator);
  return data;
}

void *GSAutoreleasedBuffer(unsigned size);

void mendFoundation(void) {
  // Converting a string calls this, which sets itself up on first use without a lock. A second
  // thread that arrives meanwhile calls a null pointer.
  NSAutoreleasePool *pool = [NSAutoreleasePool new];
  GSAutoreleasedBuffer(1);
  [pool release];

  SEL broken = @selector(initWithBytesNoCopy:length:deallocator:);
  method_setImplementation(class_getInstanceMethod(objc_getClass("NSDataMalloc"), broken),
                           (IMP)initWithoutCopy);
}
