// Two threads convert their first strings at once, while GNUstep is slow to set itself up for it.

#import <Foundation/Foundation.h>
#include <objc/runtime.h>

#include <chrono>
#include <cstdio>
#include <thread>

using namespace std::chrono_literals;

static IMP find_slowly(Class, SEL, SEL wanted) {
  std::this_thread::sleep_for(200ms);
  return class_getMethodImplementation(objc_getMetaClass("NSAutoreleasePool"), wanted);
}

static void convert() {
  @autoreleasepool {
    std::puts([NSURL fileURLWithPath:@"Layers.onnx"].lastPathComponent.UTF8String);
  }
}

int main() {
  class_addMethod(objc_getMetaClass("NSAutoreleasePool"), @selector(methodForSelector:),
                  reinterpret_cast<IMP>(reinterpret_cast<void *>(find_slowly)), "^?@::");
  @autoreleasepool {
    std::thread other(convert);
    std::this_thread::sleep_for(100ms);
    convert();
    other.join();
  }
}
