#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "../tables/options.h"
#include "../tables/providers.h"
#include "runtime.h"

namespace sdkgen_core {

// What a provider asks of the session.
struct ProviderNeeds {
  bool inline_weights = false;
  bool packing = false;
};

// Also gives the provider its full name, and removes the option "inline_weights", which ONNX
// Runtime does not know. Throws kProviderUnavailable if it cannot run with `options`.
ProviderNeeds prepare_provider(Provider& provider, const LoadOptions& options);

// Loads the provider's library, if it has one. Throws kProviderUnavailable.
void append_provider(OrtSessionOptions* options, const Provider& provider);

// To be held while a session with these providers is created.
std::unique_lock<std::mutex> wait_for_turn(const std::vector<Provider>& appended);

// The providers that were given nodes, with a note for each that was given none or only some.
std::vector<std::string> providers_in_use(const OrtSession* session,
                                          const std::vector<Provider>& appended,
                                          std::vector<std::string>& notes);

}  // namespace sdkgen_core
