#include "session_options.h"

#include <algorithm>

namespace sdkgen_core {
namespace {

void accept(OrtStatus* status) { check(status, ErrorCode::kInvalidArgument); }

GraphOptimizationLevel ort_level(OptimizationLevel level) {
  switch (level) {
    case OptimizationLevel::kDisabled:
      return ORT_DISABLE_ALL;
    case OptimizationLevel::kBasic:
      return ORT_ENABLE_BASIC;
    case OptimizationLevel::kExtended:
      return ORT_ENABLE_EXTENDED;
    default:
      return ORT_ENABLE_ALL;
  }
}

void set_default(OrtSessionOptions* session, const char* key, const char* value,
                 const LoadOptions& options) {
  const auto has_key = [&](const auto& entry) { return entry.first == key; };
  if (std::none_of(options.config.begin(), options.config.end(), has_key)) {
    set_config(session, key, value);
  }
}

}  // namespace

Owned<OrtSessionOptions> make_session_options(const LoadOptions& options) {
  if (options.intra_op_threads < 0 || options.inter_op_threads < 0) {
    throw Error(ErrorCode::kInvalidArgument, "A thread count is negative. Zero means automatic.");
  }
  const OrtApi& api = ort();
  auto owned = create<OrtSessionOptions>(api.CreateSessionOptions);
  OrtSessionOptions* session = owned.get();
  accept(api.SetIntraOpNumThreads(session, options.intra_op_threads));
  accept(api.SetInterOpNumThreads(session, options.inter_op_threads));
  accept(api.SetSessionGraphOptimizationLevel(session, ort_level(options.optimization)));
  const bool is_parallel = options.execution_mode == ExecutionMode::kParallel;
  accept(api.SetSessionExecutionMode(session, is_parallel ? ORT_PARALLEL : ORT_SEQUENTIAL));
  if (!options.arena) accept(api.DisableCpuMemArena(session));
  if (!options.memory_pattern) accept(api.DisableMemPattern(session));
  accept(api.SetSessionLogId(session, options.log_id.c_str()));
  accept(api.SetSessionLogSeverityLevel(session, static_cast<int>(options.log_severity)));
  if (!options.profile_prefix.empty()) {
    accept(api.EnableProfiling(session, options.profile_prefix.c_str()));
  }
  for (const auto& [name, size] : options.dimensions) {
    accept(api.AddFreeDimensionOverrideByName(session, name.c_str(), size));
  }
  for (const auto& [key, value] : options.config) set_config(session, key.c_str(), value.c_str());
  for (const std::string& library : options.custom_op_libraries) {
    accept(api.RegisterCustomOpsLibrary_V2(session, library.c_str()));
  }
  for (const std::string& function : options.custom_op_functions) {
    accept(api.RegisterCustomOpsUsingFunction(session, function.c_str()));
  }
  return owned;
}

void apply_weights_mode(OrtSessionOptions* session, WeightsMode weights,
                        const LoadOptions& options) {
  if (weights == WeightsMode::kMapped) {
    set_default(session, kDisablePackingKey, "1", options);
    // That optimizer copies every convolution's weights into another layout.
    set_default(session, "optimization.disable_specified_optimizers", "NchwcTransformer", options);
  } else if (weights == WeightsMode::kCached) {
    // Buffers are recognised by the thread that loads.
    set_default(session, "session.prepack.enable_parallel", "0", options);
  }
}

void use_registered_allocator(OrtSessionOptions* session, const LoadOptions& options) {
  set_default(session, "session.use_env_allocators", "1", options);
}

Owned<OrtRunOptions> make_run_options(const RunOptions& options) {
  auto run = create<OrtRunOptions>(ort().CreateRunOptions);
  accept(ort().RunOptionsSetRunTag(run.get(), options.tag.c_str()));
  if (options.log_severity) {
    accept(
        ort().RunOptionsSetRunLogSeverityLevel(run.get(), static_cast<int>(*options.log_severity)));
  }
  for (const auto& [key, value] : options.config) {
    accept(ort().AddRunConfigEntry(run.get(), key.c_str(), value.c_str()));
  }
  return run;
}

}  // namespace sdkgen_core
