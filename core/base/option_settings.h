#pragma once

#include <string>
#include <vector>

#include "../tables/options.h"

// Java and JavaScript send the options that were set, each as three strings: option, name, value.
// An option or a value that the core does not know is refused with kInvalidArgument.
namespace sdkgen_core {

LoadOptions load_options_of(const std::vector<std::string>& settings);
RunOptions run_options_of(const std::vector<std::string>& settings);

}  // namespace sdkgen_core
