#pragma once

#include <string>

#include "../base/cancellation.h"

namespace sdkgen_core {

// Checks the size and SHA-256 of every file that a manifest from `sdkgen pack` lists beside it.
// Returns the model's path. `cancellation` may be null.
std::string verify_manifest(const std::string& location, const Cancellation* cancellation);

}  // namespace sdkgen_core
