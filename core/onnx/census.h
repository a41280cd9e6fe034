#pragma once

#include "../base/bytes.h"

namespace sdkgen_core {

// Walks every message in constant memory, before anything expands the model by parsing it. Throws
// at the first limit that it passes, and wire::Malformed at the first damage.
void take_census(const Bytes& model);

}  // namespace sdkgen_core
