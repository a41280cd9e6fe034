#include "pattern.h"

#include <algorithm>
#include <limits>

#include "../base/errors.h"

namespace sdkgen_core {

Pattern::Pattern(TableFields& fields)
    : row_size_(fields.number()),
      columns_(fields),
      transitions_(fields.bytes()),
      can_start_with_(fields.bytes()) {}

bool Matches::was_here_before(std::size_t checkpoint, std::uint32_t state) {
  if (last_visits_.size() <= checkpoint) last_visits_.resize(2 * checkpoint);
  std::size_t& last = last_visits_[checkpoint];
  for (std::size_t visit = last; visit != 0; visit = visits_[visit - 1].earlier) {
    if (visits_[visit - 1].state == state) return true;
  }
  visits_.push_back({state, last});
  last = visits_.size();
  return false;
}

void check_growth(std::size_t size, std::size_t limit) {
  if (size <= limit) return;
  throw Error(ErrorCode::kLimitExceeded,
              "The tokenizer's replacements make this text more than 64 times as long. Shorten "
              "them in tokenizer.json.");
}

std::size_t growth_limit(std::size_t size) {
  return 64 * std::min(size + 64, std::numeric_limits<std::size_t>::max() / 64);
}

void append_replaced(std::string& result, std::string_view text, const Pattern& pattern,
                     std::string_view content, std::size_t limit) {
  std::size_t copied = 0;
  for (Matches matches(pattern, text); matches.next(); copied = matches.end()) {
    result.append(text.data() + copied, matches.start() - copied).append(content);
    check_growth(result.size(), limit);
  }
  result += text.substr(copied);
}

}  // namespace sdkgen_core
