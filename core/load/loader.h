#pragma once

#include <memory>

#include "../source/model_file.h"
#include "../source/source.h"
#include "../tables/options.h"
#include "../values/signature.h"
#include "model_in_use.h"

namespace sdkgen_core {

// Chooses providers and a weights mode, and falls back as far as the options allow.
// `tokenizer_table` receives the file that the signature names, if it names one.
std::shared_ptr<ModelInUse> load_model(Source source, const Signature& signature,
                                       const LoadOptions& options,
                                       std::shared_ptr<ModelFile>& tokenizer_table);

}  // namespace sdkgen_core
