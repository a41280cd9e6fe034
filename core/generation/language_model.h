#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "../text/text_task.h"
#include "key_value_cache.h"

namespace sdkgen_core {

using TokenList = std::vector<std::int32_t>;

// One reader of a loaded decoder-only model, with a key-value cache of its own. One thread may use
// it at a time. It holds the model only during each run, so closing the model stops it.
class LanguageModel {
 public:
  LanguageModel(std::shared_ptr<Session> session, std::shared_ptr<const TextTask> task);

  const TextTask& task() const { return *task_; }

  // Forgets what it has read that `tokens` does not start with, and returns how many remain.
  std::size_t keep_start_of(const TokenList& tokens);
  // Reads the rest of `tokens`, which start with what it has read, and scores each next token. The
  // caller may change the scores, which last until the next call.
  std::vector<float>& scores_after(const TokenList& tokens, const RunOptions& options);
  // Gives back the memory that only a run needs.
  void rest();

 private:
  std::optional<std::size_t> input_named(const char* role) const;
  ValuePtr read(const TokenList& tokens, std::size_t count, const RunOptions& options);
  void take_scores(const Value& logits);

  std::shared_ptr<Session> session_;
  std::shared_ptr<const TextTask> task_;
  const Json& description_;
  std::optional<std::size_t> ids_;
  std::optional<std::size_t> mask_;
  std::optional<std::size_t> positions_;
  // Tells a merged model whether there is a past.
  std::optional<std::size_t> branch_;
  std::size_t logits_;
  // The most tokens in a run without a past, and in one with a past.
  std::size_t first_chunk_;
  std::size_t later_chunk_;
  KeyValueCache cache_;
  // The tokens in the cache.
  TokenList read_;
  std::vector<float> scores_;
};

}  // namespace sdkgen_core
