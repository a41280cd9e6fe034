#pragma once

#include <string>

namespace sdkgen_core {

// A well-formed model, without the shapes that its main graph declares for inputs and inner values.
std::string without_declared_shapes(const std::string& model);

}  // namespace sdkgen_core
