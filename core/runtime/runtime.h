#pragma once

#if __has_include(<onnxruntime/onnxruntime_c_api.h>)
#include <onnxruntime/onnxruntime_c_api.h>
#else
#include <onnxruntime_c_api.h>
#endif

#include <memory>
#include <string>

#include "../base/errors.h"

namespace sdkgen_core {

// The one ONNX Runtime of the process. It is started on first use and never stopped.
struct Runtime {
  const OrtApi* api = nullptr;
  OrtEnv* environment = nullptr;
  OrtMemoryInfo* cpu_memory = nullptr;
  std::string version;
  unsigned minor_version = 0;
};

// It takes effect only before the first use, and is ignored where ONNX Runtime is linked.
void set_runtime_library(const std::string& path);

// If ONNX Runtime has started with telemetry off, it stays off: that is read only at the start.
void set_telemetry_enabled(bool enabled);
bool is_telemetry_enabled();

const Runtime& runtime();
inline const OrtApi& ort() { return *runtime().api; }

// A function that ONNX Runtime exports outside its API table, or null.
void* runtime_symbol(const char* name);

[[noreturn]] void throw_status(OrtStatus* status, ErrorCode code);

// Releases a failed status and throws its message.
inline void check(OrtStatus* status, ErrorCode code = ErrorCode::kInternal) {
  if (status != nullptr) throw_status(status, code);
}

// For a call whose failure changes nothing.
inline void ignore(OrtStatus* status) {
  if (status != nullptr) ort().ReleaseStatus(status);
}

void set_config(OrtSessionOptions* options, const char* key, const char* value);

struct Releaser {
  void operator()(OrtSession* owned) const { ort().ReleaseSession(owned); }
  void operator()(OrtSessionOptions* owned) const { ort().ReleaseSessionOptions(owned); }
  void operator()(OrtRunOptions* owned) const { ort().ReleaseRunOptions(owned); }
  void operator()(OrtValue* owned) const { ort().ReleaseValue(owned); }
  void operator()(OrtModelMetadata* owned) const { ort().ReleaseModelMetadata(owned); }
  void operator()(OrtTypeInfo* owned) const { ort().ReleaseTypeInfo(owned); }
  void operator()(OrtTensorTypeAndShapeInfo* owned) const {
    ort().ReleaseTensorTypeAndShapeInfo(owned);
  }
};

template <typename T>
using Owned = std::unique_ptr<T, Releaser>;

// The result of an API function whose last parameter receives it.
template <typename T, typename Function, typename... Arguments>
T query(Function function, Arguments... arguments) {
  T result{};
  check(function(arguments..., &result));
  return result;
}

template <typename T, typename Function, typename... Arguments>
Owned<T> create(Function function, Arguments... arguments) {
  return Owned<T>(query<T*>(function, arguments...));
}

OrtAllocator* default_allocator();

// Copies and frees a string that came from the default allocator.
std::string take_string(char* text);

}  // namespace sdkgen_core
