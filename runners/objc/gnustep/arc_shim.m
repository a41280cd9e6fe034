// The runtime functions that ARC code calls, on GCC's libobjc, which has none of them. Compile it
// without ARC. The program's first autorelease pool starts it.

#import <Foundation/Foundation.h>

#include <Block.h>
#include <objc/message.h>
#include <unwind.h>

extern void *_NSConcreteMallocBlock[32];
void mendFoundation(void);

// Makes blocks answer messages, as they do on Apple systems.
@interface ShimBlock : NSObject
@end

static BOOL isOnHeap(id block) { return *(void **)block == _NSConcreteMallocBlock; }

@implementation ShimBlock

- (id)copy {
  return (id)_Block_copy(self);
}

- (id)copyWithZone:(NSZone *)zone {
  return [self copy];
}

- (id)retain {
  return isOnHeap(self) ? [self copy] : self;
}

- (oneway void)release {
  if (isOnHeap(self)) _Block_release(self);
}

- (id)autorelease {
  [NSAutoreleasePool addObject:self];
  return self;
}

@end

static void start(void) {
  static BOOL started;
  if (started) return;
  started = YES;
  // A first message installs the dispatch table that the block classes then share.
  [[ShimBlock alloc] release];
  const size_t classSize = 13 * sizeof(void *);
  void *blockClasses[] = {_NSConcreteStackBlock, _NSConcreteMallocBlock, _NSConcreteGlobalBlock};
  for (int i = 0; i < 3; i++) memcpy(blockClasses[i], [ShimBlock class], classSize);
  mendFoundation();
}

id objc_retain(id object) { return [object retain]; }
void objc_release(id object) { [object release]; }
id objc_retainBlock(id block) { return (id)_Block_copy(block); }
id objc_autorelease(id object) { return [object autorelease]; }
id objc_autoreleaseReturnValue(id object) { return [object autorelease]; }
id objc_retainAutoreleasedReturnValue(id object) { return [object retain]; }
id objc_retainAutorelease(id object) { return [[object retain] autorelease]; }
id objc_retainAutoreleaseReturnValue(id object) { return objc_retainAutorelease(object); }

void objc_storeStrong(id *variable, id value) {
  id old = *variable;
  *variable = [value retain];
  [old release];
}

void *objc_autoreleasePoolPush(void) {
  start();
  return [NSAutoreleasePool new];
}

void objc_autoreleasePoolPop(void *pool) { [(id)pool release]; }

// The result of a method lookup in the newer runtime, of which callers read only the last field.
typedef struct {
  void *owner;
  void *cachedFor;
  const char *types;
  int version;
  IMP method;
} Slot;

static Slot *slotOf(IMP method) {
  static __thread Slot slot;
  slot.method = method;
  return &slot;
}

Slot *objc_msg_lookup_sender(id *receiver, SEL selector, id sender) {
  return slotOf(objc_msg_lookup(*receiver, selector));
}

Slot *objc_slot_lookup_super(struct objc_super *receiver, SEL selector) {
  return slotOf(objc_msg_lookup_super(receiver, selector));
}

Class objc_lookup_class(const char *name) { return objc_getClass(name); }

// C++ exceptions only: @catch does not work.
_Unwind_Reason_Code __gxx_personality_v0(int, _Unwind_Action, uint64_t, struct _Unwind_Exception *,
                                         struct _Unwind_Context *);

_Unwind_Reason_Code __gnustep_objcxx_personality_v0(int version, _Unwind_Action action,
                                                    uint64_t exceptionClass,
                                                    struct _Unwind_Exception *exception,
                                                    struct _Unwind_Context *context) {
  return __gxx_personality_v0(version, action, exceptionClass, exception, context);
}
