#pragma once

#include <memory>
#include <vector>

#include "../base/load_report.h"
#include "../runtime/runtime.h"
#include "../source/source.h"
#include "../tables/options.h"
#include "../values/signature.h"

namespace sdkgen_core {

struct LoadedModel {
  // Declared first, so that they outlive the session.
  std::vector<std::shared_ptr<const void>> dependencies;
  Owned<OrtSession> session;
  LoadReport report;
};

// Chooses providers and a weights mode, and falls back as far as the options allow.
LoadedModel load_model(Source source, const Signature& signature, const LoadOptions& options);

}  // namespace sdkgen_core
