#pragma once

#include <string>

#include "../base/bytes.h"

namespace sdkgen_core {

// Tells a whole ONNX file from half of one and from anything else, by its top-level fields.
void check_outline(const Bytes& model);

[[noreturn]] void refuse_as_damaged(const Bytes& model, const std::string& why);

}  // namespace sdkgen_core
