#include "model_limits.h"

#include "../base/errors.h"

namespace sdkgen_core {

void Limit::refuse(const std::string& label) const {
  throw Error(ErrorCode::kLimitExceeded,
              label + " has more than " + std::to_string(most) + " " + what +
                  ". Check that it is the right file, or simplify or split the model.");
}

}  // namespace sdkgen_core
