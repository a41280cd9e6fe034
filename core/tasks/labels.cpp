#include "labels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace sdkgen_core {
namespace {

ValuePtr first_row(const ValuePtr& output) {
  const Shape& shape = output->shape();
  const auto rows = static_cast<std::size_t>(shape.size() > 1 ? shape[0] : 1);
  if (output->count() == 0) throw Error(ErrorCode::kRunFailed, "The model gave no scores.");
  // The view is read-only.
  auto* bytes = const_cast<std::uint8_t*>(output->bytes());
  return Value::wrap(output->type(), {static_cast<std::int64_t>(output->count() / rows)}, bytes,
                     output->byte_size() / rows, false, output);
}

}  // namespace

Labelling::Labelling(const Json& description) : scores_(description["graph"].text) {
  for (const Json& name : description["labels"].children) names_.push_back(name.text);
}

void Labelling::check_count(std::int64_t count) {
  if (count > 0) return;
  throw Error(ErrorCode::kInvalidArgument,
              "The count of labels is " + std::to_string(count) + ". Ask for at least one.");
}

std::vector<Label> Labelling::best(const ValuePtr& output, std::int64_t count) const {
  const ValuePtr result = scores_.run({first_row(output)});
  const std::size_t size = result->count();
  if (!names_.empty() && names_.size() != size) {
    throw Error(ErrorCode::kWrongModel,
                "The model gave " + std::to_string(size) + " scores, and the SDK has " +
                    std::to_string(names_.size()) +
                    " labels. Correct the labels in sdkgen.toml, and generate the SDK again.");
  }
  const auto* scores = reinterpret_cast<const float*>(result->bytes());
  // NaN goes last, since it would break the sort.
  const auto rank = [&](std::size_t i) {
    return std::tuple(std::isnan(scores[i]), std::isnan(scores[i]) ? 0.0F : -scores[i], i);
  };
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  const auto kept = static_cast<std::ptrdiff_t>(std::min(count, static_cast<std::int64_t>(size)));
  std::partial_sort(order.begin(), order.begin() + kept, order.end(),
                    [&](std::size_t left, std::size_t right) { return rank(left) < rank(right); });
  order.resize(static_cast<std::size_t>(kept));

  std::vector<Label> labels;
  labels.reserve(order.size());
  for (const std::size_t i : order) {
    labels.push_back({i, names_.empty() ? std::to_string(i) : names_[i], scores[i]});
  }
  return labels;
}

}  // namespace sdkgen_core
