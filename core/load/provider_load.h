#pragma once

#include <optional>

#include "load_job.h"
#include "loaded_model.h"

namespace sdkgen_core {

// Nothing if the CPU is all that is left, and then the job's report has the reasons.
std::optional<LoadedModel> load_with_providers(LoadJob& job);

}  // namespace sdkgen_core
