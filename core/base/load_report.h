#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../tables/enums.h"

namespace sdkgen_core {

struct LoadReport {
  std::string source;
  Route route = Route::kInPlace;
  WeightsMode weights = WeightsMode::kMapped;
  // Weights that are used straight from a file or from the caller's buffer.
  std::uint64_t mapped_bytes = 0;
  // Weights that this load copied, to disk or into private memory.
  std::uint64_t copied_bytes = 0;
  // Packed and optimized weights that are mapped from the cache.
  std::uint64_t cached_bytes = 0;
  // All that this load wrote to the cache, with the files that it removed again.
  std::uint64_t cache_written_bytes = 0;
  std::vector<std::string> providers;
  // Why anything was copied, and each fallback.
  std::vector<std::string> notes;
  std::string runtime_version;
  double load_milliseconds = 0;
  // The weights are being packed in the background, and the rest describes the unpacked model.
  bool is_packing = false;
};

}  // namespace sdkgen_core
