#pragma once

#include <cstdint>
#include <string>

namespace sdkgen_core {

struct Limit {
  std::uint64_t most;
  const char* what;

  // Throws kLimitExceeded if the model that `label` names has more than the most.
  void check(std::uint64_t count, const std::string& label) const {
    if (count > most) refuse(label);
  }
  [[noreturn]] void refuse(const std::string& label) const;
};

namespace limit {
#define LIMIT(identifier, most, what) constexpr Limit k##identifier{most, what};
#include "../tables/model_limits.def"
#undef LIMIT
}  // namespace limit

}  // namespace sdkgen_core
