#pragma once

#include <memory>
#include <vector>

#include "../base/load_report.h"
#include "../base/process_maps.h"
#include "../runtime/allocator.h"
#include "../runtime/runtime.h"

namespace sdkgen_core {

struct LoadedModel {
  // Declared first, so that they outlive the session.
  std::vector<std::shared_ptr<const void>> dependencies;
  std::unique_ptr<ModelMemory> memory;
  Owned<OrtSession> session;
  LoadReport report;
  // The packed files, or else the weights that would be packed. A run may well read them whole.
  std::vector<FileRange> read_by_runs;
};

}  // namespace sdkgen_core
