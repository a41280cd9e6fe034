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
  // Packed weights that are mapped from the cache, and those that this load wrote there.
  std::uint64_t cached_bytes = 0;
  std::uint64_t cache_written_bytes = 0;
  std::vector<std::string> providers;
  // Why anything was copied, and each fallback.
  std::vector<std::string> notes;
  std::string runtime_version;
  double load_milliseconds = 0;
};

}  // namespace sdkgen_core
