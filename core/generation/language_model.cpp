#include "language_model.h"

#include <algorithm>
#include <utility>

#include "../tasks/task_support.h"

namespace sdkgen_core {
namespace {

// Of int64 or int32, and of the shape [1, count].
template <typename NumberAt>
ValuePtr row_of(ElementType type, std::size_t count, NumberAt number_at) {
  ValuePtr row = Value::allocate(type, {1, static_cast<std::int64_t>(count)}, false);
  std::uint8_t* bytes = row->writable_bytes();
  for (std::size_t i = 0; i < count; ++i) {
    if (type == ElementType::kInt64) {
      reinterpret_cast<std::int64_t*>(bytes)[i] = static_cast<std::int64_t>(number_at(i));
    } else {
      reinterpret_cast<std::int32_t*>(bytes)[i] = static_cast<std::int32_t>(number_at(i));
    }
  }
  return row;
}

std::string failure_advice(std::size_t past, std::size_t count) {
  return "The model failed on " + std::to_string(count) + " tokens after " + std::to_string(past) +
         ". Check that text.max_tokens, text.tokenizer and any generation.head_size in sdkgen.toml "
         "are this model's. " +
         (past > 0 && count > 1 ? "Some exports also need generation.one_at_a_time. " : "");
}

}  // namespace

LanguageModel::LanguageModel(std::shared_ptr<Session> session, std::shared_ptr<const TextTask> task)
    : session_(std::move(session)),
      task_(std::move(task)),
      description_(task_->generation()),
      ids_(input_named("ids")),
      mask_(input_named("mask")),
      positions_(input_named("positions")),
      branch_(input_named("branch")),
      logits_(position_of(description_["output"], session_->signature().outputs())),
      first_chunk_(count_in(description_["first_chunk"])),
      later_chunk_(count_in(description_["later_chunk"])),
      cache_(description_["cache"], session_->signature()) {}

std::optional<std::size_t> LanguageModel::input_named(const char* role) const {
  const Json& name = description_["inputs"][role];
  if (name.key.empty()) return std::nullopt;
  return position_of(name, session_->signature().inputs());
}

std::size_t LanguageModel::keep_start_of(const TokenList& tokens) {
  // The last token is always read, since its scores are not kept.
  const auto end = std::mismatch(read_.begin(), read_.end(), tokens.begin(), tokens.end() - 1);
  read_.erase(end.first, read_.end());
  cache_.shorten(read_.size());
  return read_.size();
}

ValuePtr LanguageModel::read(const TokenList& tokens, std::size_t count,
                             const RunOptions& options) {
  const std::vector<Port>& ports = session_->signature().inputs();
  const std::size_t past = read_.size();
  std::vector<ValuePtr> inputs(ports.size());
  const auto fill = [&](std::optional<std::size_t> input, std::size_t size, auto number_at) {
    if (input) inputs[*input] = row_of(ports[*input].element, size, number_at);
  };
  fill(ids_, count, [&](std::size_t i) { return tokens[past + i]; });
  fill(mask_, past + count, [](std::size_t) { return 1; });
  fill(positions_, count, [&](std::size_t i) { return past + i; });
  if (branch_) {
    inputs[*branch_] = Value::allocate(ElementType::kBool, {1});
    *inputs[*branch_]->writable_bytes() = past > 0 ? 1 : 0;
  }
  std::vector<OutputSlot> outputs(session_->signature().outputs().size(), {false, nullptr});
  outputs[logits_].is_wanted = true;
  cache_.lend(count, inputs, outputs);
  read_.reserve(tokens.capacity());

  try {
    session_->run(inputs.data(), outputs.data(), &options);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kRunFailed) throw;
    throw Error(error.code(), failure_advice(past, count) + error.what());
  }

  cache_.advance(count);
  read_.insert(read_.end(), tokens.data() + past, tokens.data() + cache_.length());
  return std::move(outputs[logits_].value);
}

void LanguageModel::take_scores(const Value& logits) {
  if (logits.count() == 0 || logits.shape().empty()) {
    throw Error(ErrorCode::kRunFailed,
                "The model gave no scores. Check generation.output in sdkgen.toml.");
  }
  const auto size = static_cast<std::size_t>(logits.shape().back());
  const std::size_t last_row = logits.count() - size;
  if (logits.type() == ElementType::kFloat32) {
    const float* numbers = reinterpret_cast<const float*>(logits.bytes()) + last_row;
    scores_.assign(numbers, numbers + size);
    return;
  }
  const auto* halves = reinterpret_cast<const std::uint16_t*>(logits.bytes()) + last_row;
  scores_.resize(size);
  for (std::size_t i = 0; i < size; ++i) scores_[i] = half_to_float(logits.type(), halves[i]);
}

std::vector<float>& LanguageModel::scores_after(const TokenList& tokens,
                                                const RunOptions& options) {
  // A run scores every token that it reads, so a long prompt in one run would take much memory.
  while (true) {
    const std::size_t left = tokens.size() - read_.size();
    const std::size_t count = std::min(left, read_.empty() ? first_chunk_ : later_chunk_);
    const ValuePtr logits = read(tokens, count, options);
    if (count < left) continue;
    take_scores(*logits);
    return scores_;
  }
}

void LanguageModel::rest() {
  cache_.rest();
  scores_ = std::vector<float>();
}

}  // namespace sdkgen_core
