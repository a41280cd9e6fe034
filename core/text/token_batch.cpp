#include "token_batch.h"

#include <algorithm>
#include <string>

#include "../base/errors.h"

namespace sdkgen_core {
namespace {

// 1.5 GiB. A system that overcommits memory would kill the app before an allocation failed.
constexpr std::size_t kMostTokens = std::size_t{1} << 26U;

}  // namespace

std::vector<std::int64_t> TokenBatch::positions() const {
  std::vector<std::int64_t> result(mask.size());
  for (std::size_t row = 0; row < rows; ++row) {
    std::int64_t next = 0;
    for (std::size_t i = row * length; i < (row + 1) * length; ++i) {
      if (mask[i] != 0) result[i] = next++;
    }
  }
  return result;
}

TokenBatch pad(const std::vector<Encoding>& rows, const Padding& padding) {
  TokenBatch batch;
  batch.rows = rows.size();
  batch.length = padding.least_length;
  for (const Encoding& row : rows) batch.length = std::max(batch.length, row.ids.size());
  if (batch.rows > 0 && batch.length > kMostTokens / batch.rows) {
    throw Error(ErrorCode::kLimitExceeded,
                std::to_string(batch.rows) + " rows of " + std::to_string(batch.length) +
                    " tokens are more than the " + std::to_string(kMostTokens) +
                    " of one batch. Give fewer texts, or pad them less.");
  }
  batch.ids.assign(batch.rows * batch.length, padding.id);
  batch.mask.assign(batch.ids.size(), 0);
  batch.type_ids.assign(batch.ids.size(), 0);
  for (std::size_t row = 0; row < batch.rows; ++row) {
    const Encoding& tokens = rows[row];
    const std::size_t count = tokens.ids.size();
    const std::size_t start = (row * batch.length) + (padding.is_left ? batch.length - count : 0);
    std::copy_n(tokens.ids.data(), count, batch.ids.data() + start);
    std::copy_n(tokens.type_ids.data(), count, batch.type_ids.data() + start);
    std::fill_n(batch.mask.data() + start, count, 1);
  }
  return batch;
}

}  // namespace sdkgen_core
