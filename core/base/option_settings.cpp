#include "option_settings.h"

#include "option_reader.h"

namespace sdkgen_core {

LoadOptions load_options_of(const std::vector<std::string>& settings) {
  return options_of<LoadOptions>(settings);
}

RunOptions run_options_of(const std::vector<std::string>& settings) {
  return options_of<RunOptions>(settings);
}

}  // namespace sdkgen_core
