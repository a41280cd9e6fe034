#pragma once

#include <string>
#include <vector>

#include "../base/json.h"
#include "../text/tokenizer.h"

namespace sdkgen_core {

// A user's message, and what the model replied.
struct Turn {
  std::string message;
  std::string reply;
};

struct Prompt {
  std::string text;
  // The parts that people or the model wrote, and not the template.
  std::vector<TextSpan> written;
};

// What the model's chat template makes of a conversation that ends in `message`. `format` is what
// sdkgen/tasks/chat derived from the template. An empty system prompt is none.
Prompt chat_prompt(const Json& format, const std::string& system, const std::vector<Turn>& history,
                   const std::string& message);

}  // namespace sdkgen_core
