#pragma once

#include <string>
#include <vector>

#include "../tables/options.h"
#include "../tables/providers.h"
#include "runtime.h"

namespace sdkgen_core {

// Whether the provider must be given the model with its weights inside. The caller can say so with
// the option "inline_weights", which this removes, since ONNX Runtime does not know it.
bool take_inline_weights_option(Provider& provider);

// Loads the provider's library, if it has one. Throws kProviderUnavailable.
void append_provider(OrtSessionOptions* options, const Provider& provider);

// The providers that were given nodes, with a note for each that was given none or only some.
std::vector<std::string> providers_in_use(const OrtSession* session,
                                          const std::vector<Provider>& appended,
                                          std::vector<std::string>& notes);

}  // namespace sdkgen_core
