#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "../tables/generation_options.h"
#include "chat_format.h"
#include "language_model.h"
#include "text_stream.h"

namespace sdkgen_core {

struct GenerationResult {
  // All the pieces that the listener got.
  std::string text;
  StopReason reason = StopReason::kCancelled;
  // Empty if the prompt did not fit, or the reply never started.
  TokenList prompt_tokens;
  // With the stop token, if one ended it.
  TokenList generated_tokens;
  // How many of the prompt's first tokens were in the key-value cache already.
  std::size_t cached_token_count = 0;
  // From the start of the call. Zero if no token was generated.
  double first_token_milliseconds = 0;
  // Of the tokens after the first. Zero if there are none.
  double tokens_per_second = 0;
};

// As option_settings.h reads the other options.
GenerationOptions generation_options_of(const std::vector<std::string>& settings);

// These call the listener on their own thread. What it throws ends them, and is passed on.

// Continues `prompt` as it stands, in which a special token's spelling is that token.
GenerationResult complete(std::shared_ptr<Session> session, std::shared_ptr<const TextTask> task,
                          const std::string& prompt, const GenerationOptions& options,
                          const TextListener& listener);
// Makes the reply that a chat template's prompt asks for.
GenerationResult reply_to(LanguageModel& model, const Prompt& prompt,
                          const GenerationOptions& options, const TextListener& listener);

}  // namespace sdkgen_core
