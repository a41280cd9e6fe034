#pragma once

#include <set>
#include <string>

// Each takes a well-formed model and returns a changed copy.
namespace sdkgen_core {

// Without the shapes that its main graph declares for inputs and inner values.
std::string without_declared_shapes(const std::string& model);
// Without the initializers whose name an earlier one of the same graph has.
std::string without_repeated_initializers(const std::string& model);
// Without those inputs of its main graph that are neither `required` nor have an initializer.
std::string without_stray_inputs(const std::string& model, std::set<std::string> required);

}  // namespace sdkgen_core
