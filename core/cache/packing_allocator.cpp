#include "packing_allocator.h"

#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "../base/cancellation.h"
#include "../runtime/runtime.h"

namespace sdkgen_core {
namespace {

// What ONNX Runtime's own CPU allocator gives. Its kernels may read a little past a buffer.
constexpr std::size_t kAlignment = 64;
constexpr std::size_t kOverrunAllowance = 64;

thread_local PackedWeights* loading = nullptr;
// Set while a progress listener may be called. A model that it runs is no part of the load.
thread_local bool is_allocating = false;

void* ORT_API_CALL allocate(OrtAllocator*, std::size_t size) {
  if (size > SIZE_MAX / 2) return nullptr;
  size += kOverrunAllowance;
  void* address = nullptr;
  if (loading != nullptr && !is_allocating && size >= PackedWeights::kSmallestBuffer) {
    is_allocating = true;
    address = loading->allocate(size);
    is_allocating = false;
  }
  if (address == nullptr && ::posix_memalign(&address, kAlignment, size) != 0) return nullptr;
  return address;
}

void ORT_API_CALL release(OrtAllocator*, void* address) {
  if (!PackedWeights::release(address, loading)) std::free(address);
}

const OrtMemoryInfo* ORT_API_CALL memory_info(const OrtAllocator*) { return runtime().cpu_memory; }

// Sessions and their outputs use it for as long as they live, so it is never destroyed.
OrtAllocator* allocator() {
  static OrtAllocator instance = [] {
    OrtAllocator functions{};
    // The last version that has these three functions alone.
    functions.version = 17;
    functions.Alloc = allocate;
    functions.Free = release;
    functions.Info = memory_info;
    return functions;
  }();
  return &instance;
}

// SDKs share no symbol, so they lock a folder that stands for the process or the app.
File open_process_lock() {
  File lock = File::open("/proc/self");
  if (lock.is_open()) return lock;
  const char* temporary = std::getenv("TMPDIR");
  return File::open(temporary != nullptr ? temporary : "/tmp");
}

}  // namespace

PackingScope::PackingScope(PackedWeights& weights, const Cancellation* cancellation)
    : turn_(open_process_lock()) {
  if (loading != nullptr) {
    throw Error(ErrorCode::kCacheUnavailable, "A progress listener cannot load cached weights.");
  }
  while (::flock(turn_.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) {
      throw Error(ErrorCode::kCacheUnavailable,
                  "Cannot lock the allocator: " + last_system_error());
    }
    Cancellation::check(cancellation);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  check(ort().RegisterAllocator(runtime().environment, allocator()), ErrorCode::kCacheUnavailable);
  loading = &weights;
}

PackingScope::~PackingScope() {
  loading = nullptr;
  ignore(ort().UnregisterAllocator(runtime().environment, runtime().cpu_memory));
  // Closing is not enough if a child process has inherited the descriptor.
  ::flock(turn_.descriptor(), LOCK_UN);
}

}  // namespace sdkgen_core
