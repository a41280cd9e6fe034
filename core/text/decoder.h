#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "table_fields.h"

namespace sdkgen_core {

// Turns the spellings of tokens back into text.
class Decoder {
 public:
  using Tokens = std::vector<std::string>;
  // `limit` is for check_growth.
  using Step = std::function<void(Tokens& tokens, std::size_t limit)>;

  explicit Decoder(TableFields& fields);

  // The result is well-formed UTF-8.
  std::string decode(Tokens tokens) const;

 private:
  std::vector<Step> steps_;
};

}  // namespace sdkgen_core
