#pragma once

#include <memory>

#include "../source/source.h"
#include "../tables/options.h"
#include "../values/signature.h"
#include "model_in_use.h"

namespace sdkgen_core {

// Chooses providers and a weights mode, and falls back as far as the options allow.
std::shared_ptr<ModelInUse> load_model(Source source, const Signature& signature,
                                       const LoadOptions& options);

}  // namespace sdkgen_core
