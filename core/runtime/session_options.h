#pragma once

#include "../tables/options.h"
#include "runtime.h"

namespace sdkgen_core {

inline constexpr const char* kDisablePackingKey = "session.disable_prepacking";

// All of the caller's options but the providers.
Owned<OrtSessionOptions> make_session_options(const LoadOptions& options);

// `weights` is not kAuto. The caller's own config entries win.
void apply_weights_mode(OrtSessionOptions* session, WeightsMode weights,
                        const LoadOptions& options);

void use_registered_allocator(OrtSessionOptions* session, const LoadOptions& options);

Owned<OrtRunOptions> make_run_options(const RunOptions& options);

}  // namespace sdkgen_core
