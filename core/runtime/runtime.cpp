#include "runtime.h"

#include <dlfcn.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "../base/environment.h"
#include "../base/text.h"

namespace sdkgen_core {
namespace {

constexpr unsigned kOldestMinorVersion = 22;
static_assert(ORT_API_VERSION >= kOldestMinorVersion, "ONNX Runtime's headers are too old");

struct Settings {
  std::mutex mutex;
  std::string library;
  bool telemetry = false;
  bool started_with_telemetry = false;
  const Runtime* started = nullptr;
  void* handle = RTLD_DEFAULT;
};

Settings& settings() {
  // Never destroyed: other threads may still run while the process exits.
  static auto* const instance = new Settings;
  return *instance;
}

#if defined(__APPLE__) && !defined(ORT_LOADED_AT_RUN_TIME)
const OrtApiBase* find_api(Settings&) { return OrtGetApiBase(); }
#else
// OrtGetApiBase is a versioned symbol: linking to it would tie the SDK to one release.
const OrtApiBase* find_api(Settings& chosen) {
#ifdef __APPLE__
  constexpr const char* kFileName = "libonnxruntime.dylib";
#else
  constexpr const char* kFileName = "libonnxruntime.so";
#endif
  const std::string library = chosen.library.empty() ? kFileName : chosen.library;
  // A process holds one ONNX Runtime, so one that is already loaded comes first.
  void* handle = ::dlopen("libonnxruntime.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (handle == nullptr) handle = ::dlopen(library.c_str(), RTLD_NOW);
  void* entry = handle != nullptr ? ::dlsym(handle, "OrtGetApiBase") : nullptr;
  if (entry == nullptr) {
    const char* cause = ::dlerror();
    throw Error(ErrorCode::kRuntimeUnavailable,
                "Cannot load ONNX Runtime from " + in_quotes(library) + ": " +
                    (cause != nullptr ? cause : "unknown cause") +
                    ". Add ONNX Runtime to the app's dependencies.");
  }
  chosen.handle = handle;
  return reinterpret_cast<decltype(&OrtGetApiBase)>(entry)();
}
#endif

const Runtime* start() {
  Settings& chosen = settings();
  const std::scoped_lock lock(chosen.mutex);
  if (!chosen.telemetry) set_environment_default("ORT_DISABLE_TELEMETRY", "1");
  const OrtApiBase* base = find_api(chosen);

  Runtime started;
  started.version = base->GetVersionString();
  const auto parts = split(started.version, '.');
  started.minor_version =
      static_cast<unsigned>(parts.size() > 1 ? parse_unsigned(parts[1]).value_or(0) : 0);
  if (started.minor_version >= kOldestMinorVersion) {
    started.api = base->GetApi(std::min<unsigned>(started.minor_version, ORT_API_VERSION));
  }
  if (started.api == nullptr) {
    throw Error(ErrorCode::kRuntimeUnavailable,
                "The app has ONNX Runtime " + started.version + " and this SDK needs 1." +
                    std::to_string(kOldestMinorVersion) + " or later. Update that dependency.");
  }
  const OrtApi& api = *started.api;
  const auto require = [&](OrtStatus* status) {
    if (status == nullptr) return;
    const std::unique_ptr<OrtStatus, decltype(api.ReleaseStatus)> owned(status, api.ReleaseStatus);
    throw Error(ErrorCode::kRuntimeUnavailable, api.GetErrorMessage(status));
  };
  require(api.CreateEnv(ORT_LOGGING_LEVEL_WARNING, "onnxruntime", &started.environment));
  if (!chosen.telemetry) require(api.DisableTelemetryEvents(started.environment));
  require(api.CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &started.cpu_memory));
  chosen.started_with_telemetry = chosen.telemetry;
  chosen.started = new Runtime(std::move(started));
  return chosen.started;
}

}  // namespace

void set_runtime_library(const std::string& path) {
  const std::scoped_lock lock(settings().mutex);
  settings().library = path;
}

void set_telemetry_enabled(bool enabled) {
  Settings& chosen = settings();
  const std::scoped_lock lock(chosen.mutex);
  if (chosen.started != nullptr) {
    if (!chosen.started_with_telemetry) return;
    const OrtApi& api = *chosen.started->api;
    const auto change = enabled ? api.EnableTelemetryEvents : api.DisableTelemetryEvents;
    if (OrtStatus* failure = change(chosen.started->environment)) {
      api.ReleaseStatus(failure);
      return;
    }
  }
  chosen.telemetry = enabled;
}

bool is_telemetry_enabled() {
  const std::scoped_lock lock(settings().mutex);
  return settings().telemetry;
}

const Runtime& runtime() {
  static const auto* const instance = start();
  return *instance;
}

void* runtime_symbol(const char* name) {
  runtime();
  return ::dlsym(settings().handle, name);
}

void throw_status(OrtStatus* status, ErrorCode code) {
  const std::unique_ptr<OrtStatus, decltype(ort().ReleaseStatus)> owned(status,
                                                                        ort().ReleaseStatus);
  throw Error(code, ort().GetErrorMessage(status));
}

void set_config(OrtSessionOptions* options, const char* key, const char* value) {
  check(ort().AddSessionConfigEntry(options, key, value), ErrorCode::kInvalidArgument);
}

OrtAllocator* default_allocator() {
  return query<OrtAllocator*>(ort().GetAllocatorWithDefaultOptions);
}

std::string take_string(char* text) {
  const auto release = [](char* owned) { ignore(ort().AllocatorFree(default_allocator(), owned)); };
  return std::unique_ptr<char, decltype(release)>(text, release).get();
}

}  // namespace sdkgen_core
