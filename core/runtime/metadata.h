#pragma once

#include "../tables/options.h"
#include "runtime.h"

namespace sdkgen_core {

// What ONNX calls metadata_props, sorted by key.
Entries metadata_of(const OrtSession* session);

}  // namespace sdkgen_core
