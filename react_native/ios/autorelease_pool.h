#import <Foundation/Foundation.h>

#include <exception>

namespace sdkgen_core::react::platform {

// Calls `body` in an autorelease pool, since the module's threads have none.
template <typename Body>
void in_pool(Body body) {
  std::exception_ptr failure;
  // An exception that leaves a pool's block would leave the pool undrained.
  @autoreleasepool {
    try {
      body();
    } catch (...) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sdkgen_core::react::platform
