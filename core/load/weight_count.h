#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "../base/load_report.h"
#include "../base/process_maps.h"
#include "prepared_model.h"

namespace sdkgen_core {

// What was seen while a session was made.
struct SessionFacts {
  WeightsMode weights = WeightsMode::kMapped;
  bool folds_constants = false;
  // It was given the model with all its weights inside.
  bool was_inlined = false;
  // Nothing if the system does not list mappings, or another session might add to them.
  std::optional<std::vector<MappedRegion>> mappings_before;
  // What it holds in the SDK's own memory, and in the cache's files of packed weights.
  std::uint64_t private_bytes = 0;
  std::uint64_t packed_bytes = 0;
};

// Adds to the report where the new session's weights are.
void count_weights(const PreparedModel& graph, const SessionFacts& facts, LoadReport& report);

}  // namespace sdkgen_core
