#include "generation.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "../base/option_reader.h"
#include "../base/text.h"
#include "../tasks/task_support.h"
#include "sampler.h"

namespace sdkgen_core {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

TokenList stop_tokens_of(const TextTask& task, const GenerationOptions& options) {
  TokenList ids;
  for (const Json& id : task.generation()["stop_tokens"].children) {
    ids.push_back(static_cast<std::int32_t>(count_in(id)));
  }
  for (const std::string& token : options.stop_tokens) {
    const auto id = task.tokenizer().id_of(token);
    if (!id) {
      throw Error(ErrorCode::kInvalidArgument,
                  "The stop token " + in_quotes(token) +
                      " is not in the model's vocabulary. Give it as a stop text instead.");
    }
    ids.push_back(*id);
  }
  // A special token leaves no text that a stop text could match.
  for (const std::string& text : options.stop_texts) {
    const auto id = task.tokenizer().id_of(text);
    if (id && task.tokenizer().decode({*id, *id}, true).empty()) ids.push_back(*id);
  }
  return ids;
}

// One call, from its prompt to its result.
class Generation {
 public:
  Generation(LanguageModel& model, const GenerationOptions& options)
      : model_(model),
        options_(options),
        context_(model.task().max_tokens() > 0 ? model.task().max_tokens() : SIZE_MAX),
        sampler_(options),
        stop_tokens_(stop_tokens_of(model.task(), options)) {
    if (options.max_tokens < 0) {
      throw Error(ErrorCode::kInvalidArgument, "The option 'maxTokens' must be zero or more.");
    }
  }
  Generation(const Generation&) = delete;
  Generation& operator=(const Generation&) = delete;
  ~Generation() { model_.rest(); }

  GenerationResult after(std::string_view prompt, EncodeOptions how, bool continues_text,
                         const TextListener& listener) {
    const Tokenizer& tokenizer = model_.task().tokenizer();
    // The rest of a prompt that cannot fit is not even encoded.
    how.max_tokens = model_.task().max_tokens();
    TokenList tokens = tokenizer.encode(prompt, std::nullopt, how).ids;
    if (tokens.empty()) {
      throw Error(ErrorCode::kInvalidArgument,
                  "The prompt has no tokens, and the model needs at least one.");
    }
    TextStream stream(tokenizer, continues_text ? tokens : TokenList(), options_.stop_texts,
                      listener);
    if (tokens.size() >= context_) {
      result_.reason = StopReason::kContextFull;
      return std::move(result_);
    }
    result_.prompt_tokens = tokens;
    result_.cached_token_count = model_.keep_start_of(tokens);
    result_.reason = extend(tokens, stream);
    stream.finish(result_.reason != StopReason::kStopToken);
    if (stream.has_met_stop_text()) result_.reason = StopReason::kStopText;
    result_.text = stream.text();
    return std::move(result_);
  }

 private:
  // Null once it is cancelled.
  std::vector<float>* scores_after(const TokenList& tokens) {
    RunOptions run;
    run.cancellation = options_.cancellation;
    try {
      return &model_.scores_after(tokens, run);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kCancelled) throw;
      return nullptr;
    }
  }

  void record(std::int32_t token) {
    if (result_.generated_tokens.empty()) {
      result_.first_token_milliseconds = 1000 * seconds_since(start_);
      first_token_ = Clock::now();
    } else {
      result_.tokens_per_second =
          static_cast<double>(result_.generated_tokens.size()) / seconds_since(first_token_);
    }
    result_.generated_tokens.push_back(token);
  }

  StopReason extend(TokenList& tokens, TextStream& stream) {
    while (std::vector<float>* scores = scores_after(tokens)) {
      const std::int32_t token = sampler_.choose(*scores, tokens);
      tokens.push_back(token);
      record(token);
      if (std::find(stop_tokens_.begin(), stop_tokens_.end(), token) != stop_tokens_.end()) {
        return StopReason::kStopToken;
      }
      stream.add(token);
      if (stream.has_met_stop_text()) return StopReason::kStopText;
      if (result_.generated_tokens.size() == static_cast<std::size_t>(options_.max_tokens)) {
        return StopReason::kTokenLimit;
      }
      if (tokens.size() >= context_) return StopReason::kContextFull;
    }
    return StopReason::kCancelled;
  }

  Clock::time_point start_ = Clock::now();
  Clock::time_point first_token_;
  LanguageModel& model_;
  const GenerationOptions& options_;
  std::size_t context_;
  Sampler sampler_;
  TokenList stop_tokens_;
  GenerationResult result_;
};

}  // namespace

GenerationOptions generation_options_of(const std::vector<std::string>& settings) {
  return options_of<GenerationOptions>(settings);
}

GenerationResult complete(std::shared_ptr<Session> session, std::shared_ptr<const TextTask> task,
                          const std::string& prompt, const GenerationOptions& options,
                          const TextListener& listener) {
  LanguageModel model(std::move(session), std::move(task));
  return Generation(model, options).after(prompt, {}, true, listener);
}

GenerationResult reply_to(LanguageModel& model, const Prompt& prompt,
                          const GenerationOptions& options, const TextListener& listener) {
  EncodeOptions how;
  // The template writes them.
  how.add_special_tokens = false;
  how.plain_spans = prompt.written;
  return Generation(model, options).after(prompt.text, std::move(how), false, listener);
}

}  // namespace sdkgen_core
