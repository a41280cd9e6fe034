// The module's methods for generating.ts and conversation.ts.

#include <utility>

#include "SdkgenModule.h"
#include "core/generation/conversation.h"
#include "tasks/js_tasks.h"

namespace facebook::react {
namespace {

namespace core = sdkgen_core;
using namespace core::react;

// The collector cannot see the key-value cache of a conversation that the app forgot.
constexpr std::size_t kConversationWeight = std::size_t{16} << 20U;

jsi::Array js_ids(jsi::Runtime& js, const core::TokenList& tokens) {
  return js_array(js, tokens.size(), [&](std::size_t i) { return tokens[i]; });
}

jsi::Object js_result(jsi::Runtime& js, const core::GenerationResult& result) {
  jsi::Object object(js);
  object.setProperty(js, "text", js_string(js, result.text));
  object.setProperty(js, "reason", static_cast<int>(result.reason));
  object.setProperty(js, "promptTokens", js_ids(js, result.prompt_tokens));
  object.setProperty(js, "generatedTokens", js_ids(js, result.generated_tokens));
  object.setProperty(js, "cachedTokenCount", static_cast<double>(result.cached_token_count));
  object.setProperty(js, "firstTokenMillis", result.first_token_milliseconds);
  object.setProperty(js, "tokensPerSecond", result.tokens_per_second);
  return object;
}

// Work that calls `generate(text, options, listener)`. Each piece reaches JavaScript as one string.
template <typename Generate>
Task::Work generating(jsi::Runtime& js, const jsi::Object& request, Generate generate) {
  return [generate = std::move(generate), text = text_at(js, request, "text"),
          options = core::generation_options_of(texts_at(js, request, "settings")),
          streams = request.getProperty(js, "streams").asBool(),
          is_aborted = request.getProperty(js, "isAborted").asBool()](
             const Task& task) mutable -> Task::Result {
    options.cancellation = task.cancellation();
    if (is_aborted) options.cancellation->cancel();
    const core::TextListener listener = [&](std::string_view piece) {
      task.report(
          [kept = std::string(piece)](jsi::Runtime& later) { return js_string(later, kept); });
    };
    return [result = generate(text, options, streams ? listener : nullptr)](jsi::Runtime& later) {
      return js_result(later, result);
    };
  };
}

}  // namespace

jsi::Object SdkgenModule::complete(jsi::Runtime& js, jsi::Object request, jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    const auto model = model_at(js, request);
    return generating(js, request,
                      [session = model->session, task = still_open(model->text)](auto&&... rest) {
                        return core::complete(session, task, rest...);
                      });
  });
}

jsi::Object SdkgenModule::openConversation(jsi::Runtime& js, jsi::Object request) {
  return reply_of(js, [&] {
    const auto model = model_at(js, request);
    const std::vector<std::string> texts = texts_at(js, request, "history");
    std::vector<core::Turn> turns;
    for (std::size_t i = 0; i + 1 < texts.size(); i += 2) turns.push_back({texts[i], texts[i + 1]});
    jsi::Object handle = js_handle(
        js, std::make_shared<core::Conversation>(model->session, still_open(model->text),
                                                 text_at(js, request, "system"), std::move(turns)));
    handle.setExternalMemoryPressure(js, kConversationWeight);
    return handle;
  });
}

jsi::Object SdkgenModule::sendMessage(jsi::Runtime& js, jsi::Object request,
                                      jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    const auto conversation =
        target_of<core::Conversation>(js, request.getPropertyAsObject(js, "conversation"));
    conversation->require_open();
    return generating(js, request,
                      [conversation](auto&&... rest) { return conversation->send(rest...); });
  });
}

jsi::Object SdkgenModule::historyOf(jsi::Runtime& js, jsi::Object conversation) {
  return reply_of(js, [&] {
    const auto turns = target_of<core::Conversation>(js, conversation)->history();
    return js_array(js, turns.size(), [&](std::size_t i) {
      jsi::Object turn(js);
      turn.setProperty(js, "message", js_string(js, turns[i].message));
      turn.setProperty(js, "reply", js_string(js, turns[i].reply));
      return turn;
    });
  });
}

void SdkgenModule::closeConversation(jsi::Runtime& js, jsi::Object conversation) {
  target_of<core::Conversation>(js, conversation)->close();
  conversation.setExternalMemoryPressure(js, 0);
}

}  // namespace facebook::react
