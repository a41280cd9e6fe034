#pragma once

#include <string_view>

#include "core/source/source.h"

namespace sdkgen_core::react {

// Decodes either alphabet, with or without padding and line breaks. `text` must outlive it.
StreamContent base64_stream(std::string_view text);

}  // namespace sdkgen_core::react
