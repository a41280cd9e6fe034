#pragma once

#include <string>

namespace sdkgen_core {

// Sets a variable of the process that is not set yet. Other threads may call getenv meanwhile.
void set_environment_default(const std::string& name, const std::string& value);

}  // namespace sdkgen_core
