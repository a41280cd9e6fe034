#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tokenizer.h"

namespace sdkgen_core {

// Each vector holds `rows` rows of `length` numbers.
struct TokenBatch {
  std::size_t rows = 0;
  std::size_t length = 0;
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> mask;
  std::vector<std::int64_t> type_ids;

  // Counts the tokens of each row from zero, and gives padding a zero.
  std::vector<std::int64_t> positions() const;
};

struct Padding {
  std::int64_t id = 0;
  bool is_left = false;
  std::size_t least_length = 0;
};

// Pads the rows to the longest.
TokenBatch pad(const std::vector<Encoding>& rows, const Padding& padding);

}  // namespace sdkgen_core
