#pragma once

#include "../tables/options.h"
#include "cancellation.h"

namespace sdkgen_core {

// Reports progress on the loading thread, then throws if the load is cancelled.
inline void advance(const LoadOptions& options, LoadStage stage, std::uint64_t done,
                    std::uint64_t total) {
  if (options.on_progress) options.on_progress(stage, done, total);
  Cancellation::check(options.cancellation.get());
}

}  // namespace sdkgen_core
