#pragma once

#include "../base/posix_file.h"
#include "packed_weights.h"

namespace sdkgen_core {

// While this lives, a session that this thread creates with `session.use_env_allocators` takes its
// large buffers from `weights`. Such loads take turns, also between SDKs in one process, because
// ONNX Runtime's environment has room for one CPU allocator.
class PackingScope {
 public:
  PackingScope(PackedWeights& weights, const Cancellation* cancellation);
  PackingScope(const PackingScope&) = delete;
  PackingScope& operator=(const PackingScope&) = delete;
  ~PackingScope();

 private:
  File turn_;
};

}  // namespace sdkgen_core
