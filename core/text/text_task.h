#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../run/session.h"
#include "../tasks/labels.h"
#include "token_batch.h"
#include "tokenizer.h"

namespace sdkgen_core {

struct Text {
  std::string text;
  // A second text that the model reads with the first, such as a passage after its question.
  std::optional<std::string> pair;
};

struct TextOptions {
  bool add_special_tokens = true;
  // Empty for the model's limit, and zero for none.
  std::optional<std::int64_t> max_tokens;
  // Rows are padded to the longest, and to at least this.
  std::int64_t pad_to = 0;
};

// A model's tokenizer, and its text task if it has one. Several threads may use it at once.
class TextTask {
 public:
  // Takes over the session's tokenizer table. `description` is the text that
  // sdkgen/tasks/descriptions.py writes.
  TextTask(Session& session, std::string_view description);
  TextTask(const TextTask&) = delete;
  TextTask& operator=(const TextTask&) = delete;
  ~TextTask();

  const Tokenizer& tokenizer() const;
  // Zero if the model has no limit.
  std::size_t max_tokens() const;
  // What core/generation needs to know of the model. Empty unless it generates text.
  const Json& generation() const;
  TokenBatch encode(const std::vector<Text>& texts, const TextOptions& options) const;

  // These end the reservation, also when they fail. `options` may be null.
  std::vector<std::vector<float>> embed(Reservation& model, const std::vector<std::string>& texts,
                                        const RunOptions* options) const;
  std::vector<Label> classify(Reservation& model, const Text& text, std::int64_t count,
                              const RunOptions* options) const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace sdkgen_core
