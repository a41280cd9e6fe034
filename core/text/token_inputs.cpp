#include "token_inputs.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "../tasks/task_support.h"

namespace sdkgen_core {
namespace {

// A run's memory grows with its tokens, and a phone's cores gain little from more than these.
constexpr std::size_t kMostTokensInRun = 512;

}  // namespace

ValuePtr tensor_of(const std::vector<std::int64_t>& numbers, const TokenBatch& batch,
                   ElementType type) {
  const Shape shape{static_cast<std::int64_t>(batch.rows), static_cast<std::int64_t>(batch.length)};
  ValuePtr tensor = Value::allocate(type, shape, false);
  std::uint8_t* bytes = tensor->writable_bytes();
  if (type == ElementType::kInt32) {
    std::transform(numbers.begin(), numbers.end(), reinterpret_cast<std::int32_t*>(bytes),
                   [](std::int64_t number) { return static_cast<std::int32_t>(number); });
  } else {
    std::copy(numbers.begin(), numbers.end(), reinterpret_cast<std::int64_t*>(bytes));
  }
  return tensor;
}

TokenInputs::TokenInputs(const Json& description, const Signature& signature,
                         const Padding& padding)
    : has_mask_(!description["inputs"]["mask"].key.empty()),
      fixed_batch_(count_in(description["fixed_batch"])),
      padding_(padding) {
  padding_.least_length = count_in(description["fixed_length"]);
  // Padding on the left would move a text's positions, and so let its neighbours change its result.
  if (padding_.least_length == 0) padding_.is_left = false;
  for (const auto& [key, role] :
       {std::pair("ids", Role::kIds), std::pair("mask", Role::kMask),
        std::pair("type_ids", Role::kTypeIds), std::pair("positions", Role::kPositions)}) {
    const Json& name = description["inputs"][key];
    if (name.key.empty()) continue;
    const std::size_t position = position_of(name, signature.inputs());
    inputs_.push_back({role, position, signature.inputs()[position].element});
  }
}

bool TokenInputs::can_join(std::size_t count, std::size_t shortest, std::size_t length) const {
  const std::size_t fixed_length = padding_.least_length;
  // A model without a mask would read the padding.
  if (!has_mask_ && fixed_length == 0 && length != shortest) return false;
  if (fixed_batch_ > 0) return count < fixed_batch_;
  return (count + 1) * std::max(length, fixed_length) <= kMostTokensInRun;
}

std::vector<std::vector<std::size_t>> TokenInputs::runs_of(
    const std::vector<Encoding>& rows) const {
  const auto length = [&](std::size_t row) { return rows[row].ids.size(); };
  // Rows of like length go together, which leaves little padding to compute.
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
    return std::pair(length(left), left) < std::pair(length(right), right);
  });
  std::vector<std::vector<std::size_t>> runs;
  for (const std::size_t row : order) {
    if (length(row) == 0) {
      throw Error(ErrorCode::kInvalidArgument,
                  "The text at index " + std::to_string(row) +
                      " has no tokens, and the model needs at least one. Leave it out.");
    }
    if (runs.empty() || !can_join(runs.back().size(), length(runs.back().front()), length(row))) {
      runs.emplace_back();
    }
    runs.back().push_back(row);
  }
  return runs;
}

TokenBatch TokenInputs::batch_of(std::vector<Encoding> rows) const {
  const Encoding filler = rows.front();
  rows.resize(std::max(rows.size(), fixed_batch_), filler);
  return pad(rows, padding_);
}

void TokenInputs::fill(const TokenBatch& batch, std::vector<ValuePtr>& inputs) const {
  for (const Input& input : inputs_) {
    ValuePtr& tensor = inputs.at(input.position);
    switch (input.role) {
      case Role::kIds:
        tensor = tensor_of(batch.ids, batch, input.type);
        break;
      case Role::kMask:
        tensor = tensor_of(batch.mask, batch, input.type);
        break;
      case Role::kTypeIds:
        tensor = tensor_of(batch.type_ids, batch, input.type);
        break;
      case Role::kPositions:
        tensor = tensor_of(batch.positions(), batch, input.type);
        break;
    }
  }
}

}  // namespace sdkgen_core
