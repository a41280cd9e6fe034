#pragma once

#include <memory>
#include <vector>

#include "../base/load_report.h"
#include "../runtime/allocator.h"
#include "../runtime/runtime.h"

namespace sdkgen_core {

struct LoadedModel {
  // Declared first, so that they outlive the session.
  std::vector<std::shared_ptr<const void>> dependencies;
  std::unique_ptr<ModelMemory> memory;
  Owned<OrtSession> session;
  LoadReport report;
};

}  // namespace sdkgen_core
