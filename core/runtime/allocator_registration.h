#pragma once

#include <cstddef>

#include "../base/cancellation.h"

namespace sdkgen_core {

struct AllocatorFunctions {
  void* (*allocate)(std::size_t size);
  void (*release)(void* address);
};

// ONNX Runtime's environment has room for one CPU allocator, which a session takes as it is made.
// So the SDK registers its own only while it makes one, and takes turns with other SDKs in the
// process. Its own loads share a turn, and all give the same functions. Throws kCacheUnavailable.
void register_allocator(AllocatorFunctions functions, const Cancellation* cancellation);
void unregister_allocator();

}  // namespace sdkgen_core
