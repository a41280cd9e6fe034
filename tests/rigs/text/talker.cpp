// Generates text through the core alone. talker.py describes the questions.

#include "core/generation/conversation.h"
#include "core/generation/sampler.h"
#include "dialogue.h"

namespace {

using namespace sdkgen_core;

template <typename Number>
Number read_number(std::istream& words) {
  Number number{};
  words >> number;
  return number;
}

// A list starts with its length.
std::vector<std::string> read_strings(std::istream& words) {
  std::vector<std::string> all(read_number<std::size_t>(words));
  for (std::string& each : all) each = *read_string(words);
  return all;
}

TokenList read_tokens(std::istream& words) {
  TokenList all(read_number<std::size_t>(words));
  for (std::int32_t& each : all) words >> each;
  return all;
}

std::vector<Turn> read_turns(std::istream& words) {
  const std::vector<std::string> texts = read_strings(words);
  std::vector<Turn> turns;
  for (std::size_t i = 0; i < texts.size(); i += 2) turns.push_back({texts[i], texts[i + 1]});
  return turns;
}

std::string listed(const TokenList& tokens) {
  std::string text = " ,";
  for (const std::int32_t token : tokens) text += std::to_string(token) + ",";
  return text;
}

class Talker {
 public:
  std::string answer(std::istream& words) {
    const auto verb = read_number<std::string>(words);
    if (verb == "load") return load(words);
    if (verb == "open") return open(words);
    if (verb == "send" || verb == "complete") return generate(words, verb == "send");
    if (verb == "history") return history();
    if (verb == "draw") return draw(words);
    if (verb == "stream") return stream(words);
    if (verb == "prompt") return prompt(words);
    conversation_->close();
    return "";
  }

 private:
  std::string load(std::istream& words) {
    const std::vector<std::string> given = read_strings(words);
    set_runtime_library(given[0]);
    Signature signature("Subject");
    signature.set_tokenizer_table(given[2]);
    for (const auto add : {&Signature::add_input, &Signature::add_output}) {
      const std::vector<std::string> ports = read_strings(words);
      for (std::size_t i = 0; i < ports.size(); i += 2) (signature.*add)(ports[i], ports[i + 1]);
    }
    LoadOptions options;
    options.cache_folder = given[4];
    options.intra_op_threads = 1;
    conversation_ = nullptr;
    session_ = std::make_shared<Session>(Source{{LocationContent{given[1]}, "", ""}, {}}, signature,
                                         options);
    task_ = std::make_shared<const TextTask>(*session_, given[3]);
    return "";
  }

  std::string open(std::istream& words) {
    const std::string system = *read_string(words);
    conversation_ = std::make_unique<Conversation>(session_, task_, system, read_turns(words));
    return "";
  }

  std::string generate(std::istream& words, bool is_message) {
    const std::string text = *read_string(words);
    auto pieces_left = read_number<std::int64_t>(words);
    GenerationOptions options = generation_options_of(read_strings(words));
    options.cancellation = std::make_shared<Cancellation>();
    if (pieces_left == 0) options.cancellation->cancel();
    std::string pieces;
    const TextListener listener = [&](std::string_view piece) {
      pieces += spelled(std::string(piece));
      if (--pieces_left == 0) options.cancellation->cancel();
    };
    const GenerationResult result = is_message ? conversation_->send(text, options, listener)
                                               : complete(session_, task_, text, options, listener);
    return " " + std::to_string(static_cast<int>(result.reason)) + " " +
           std::to_string(result.cached_token_count) + listed(result.prompt_tokens) +
           listed(result.generated_tokens) + spelled(result.text) + pieces;
  }

  std::string history() const {
    std::string texts;
    for (const Turn& turn : conversation_->history()) {
      texts += spelled(turn.message) + spelled(turn.reply);
    }
    return texts;
  }

  static std::string draw(std::istream& words) {
    const std::string bytes = *read_string(words);
    const TokenList earlier = read_tokens(words);
    TokenList drawn(read_number<std::size_t>(words));
    Sampler sampler(generation_options_of(read_strings(words)));
    for (std::int32_t& token : drawn) {
      std::vector<float> scores(bytes.size() / sizeof(float));
      bytes.copy(reinterpret_cast<char*>(scores.data()), bytes.size());
      token = sampler.choose(scores, earlier);
    }
    return listed(drawn);
  }

  const Tokenizer& tokenizer_from(std::istream& words) {
    if (std::string given = *read_string(words); !given.empty()) {
      table_ = std::move(given);
      tokenizer_.emplace(reinterpret_cast<const std::uint8_t*>(table_.data()), table_.size(), "");
    }
    return *tokenizer_;
  }

  std::string stream(std::istream& words) {
    const Tokenizer& tokenizer = tokenizer_from(words);
    const TokenList before = read_tokens(words);
    const TokenList tokens = read_tokens(words);
    const std::vector<std::string> stops = read_strings(words);
    std::string pieces;
    TextStream text(tokenizer, before, stops,
                    [&](std::string_view piece) { pieces += spelled(std::string(piece)); });
    for (std::size_t i = 0; i < tokens.size() && !text.has_met_stop_text(); ++i)
      text.add(tokens[i]);
    text.finish(read_number<bool>(words));
    return pieces;
  }

  std::string prompt(std::istream& words) {
    const Tokenizer& tokenizer = tokenizer_from(words);
    const std::vector<std::string> given = read_strings(words);
    const Prompt made = chat_prompt(*Json::parse(given[0]), given[1], read_turns(words), given[2]);
    EncodeOptions how;
    how.add_special_tokens = false;
    how.plain_spans = made.written;
    return spelled(made.text) + listed(tokenizer.encode(made.text, std::nullopt, how).ids);
  }

  std::shared_ptr<Session> session_;
  std::shared_ptr<const TextTask> task_;
  std::unique_ptr<Conversation> conversation_;
  std::string table_;
  std::optional<Tokenizer> tokenizer_;
};

}  // namespace

int main() { answer_each_line(Talker()); }
