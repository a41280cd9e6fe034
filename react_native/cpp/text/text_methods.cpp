// The module's methods for text_task.ts and tokenizer.ts.

#include <algorithm>
#include <utility>

#include "SdkgenModule.h"
#include "core/base/option_settings.h"
#include "core/text/text_task.h"
#include "js_values.h"
#include "tasks/js_tasks.h"

namespace facebook::react {
namespace {

namespace core = sdkgen_core;
using namespace core::react;

core::Text text_of(jsi::Runtime& js, const jsi::Object& wire) {
  core::Text text{text_at(js, wire, "text"), std::nullopt};
  if (wire.hasProperty(js, "pair")) text.pair = text_at(js, wire, "pair");
  return text;
}

// Reads the request now. Any thread may call the result.
auto prepare_encoding(jsi::Runtime& js, const jsi::Object& request) {
  const jsi::Array given = array_at(js, request, "texts");
  std::vector<core::Text> texts(given.size(js));
  for (std::size_t i = 0; i < texts.size(); ++i) {
    texts[i] = text_of(js, given.getValueAtIndex(js, i).asObject(js));
  }
  core::TextOptions options;
  options.add_special_tokens = request.getProperty(js, "addSpecialTokens").asBool();
  if (!request.getProperty(js, "maxTokens").isNull()) {
    options.max_tokens = integer_at(js, request, "maxTokens");
  }
  options.pad_to = integer_at(js, request, "padTo");
  return [task = still_open(model_at(js, request)->text), texts = std::move(texts), options] {
    return task->encode(texts, options);
  };
}

jsi::Object js_tokens(jsi::Runtime& js, const core::TokenBatch& batch) {
  const core::Shape shape{static_cast<std::int64_t>(batch.rows),
                          static_cast<std::int64_t>(batch.length)};
  jsi::Object tokens(js);
  const auto add = [&](const char* name, const std::vector<std::int64_t>& numbers) {
    const core::ValuePtr tensor = core::Value::allocate(core::ElementType::kInt64, shape, false);
    std::copy(numbers.begin(), numbers.end(),
              reinterpret_cast<std::int64_t*>(tensor->writable_bytes()));
    tokens.setProperty(js, name, js_value(js, tensor));
  };
  add("ids", batch.ids);
  add("attentionMask", batch.mask);
  add("typeIds", batch.type_ids);
  return tokens;
}

// Each vector has a buffer of its own, since apps hand `vector.buffer` to databases.
jsi::Array js_vectors(jsi::Runtime& js, const std::vector<std::vector<float>>& vectors) {
  const jsi::Function constructor = js.global().getPropertyAsFunction(js, "ArrayBuffer");
  return js_array(js, vectors.size(), [&](std::size_t i) {
    const std::size_t size = vectors[i].size() * sizeof(float);
    jsi::ArrayBuffer buffer = constructor.callAsConstructor(js, static_cast<double>(size))
                                  .asObject(js)
                                  .getArrayBuffer(js);
    std::copy_n(reinterpret_cast<const std::uint8_t*>(vectors[i].data()), size, buffer.data(js));
    return buffer;
  });
}

}  // namespace

jsi::Object SdkgenModule::openText(jsi::Runtime& js, jsi::Object request, jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    return [model = model_at(js, request),
            description = text_at(js, request, "description")](const Task&) -> Task::Result {
      const auto text = std::make_shared<const core::TextTask>(*model->session, description);
      return [model, text](jsi::Runtime& later) {
        model->text = text;
        jsi::Object sizes(later);
        sizes.setProperty(later, "size", static_cast<double>(text->tokenizer().size()));
        sizes.setProperty(later, "maxTokens", static_cast<double>(text->max_tokens()));
        return sizes;
      };
    };
  });
}

jsi::Object SdkgenModule::embed(jsi::Runtime& js, jsi::Object request, jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    const auto model = model_at(js, request);
    return [session = model->session, embedder = still_open(model->text),
            texts = texts_at(js, request, "texts"),
            options = core::run_options_of(texts_at(js, request, "settings"))](
               const Task& task) mutable -> Task::Result {
      options.cancellation = task.cancellation();
      core::Reservation reservation(session, true);
      return [vectors = embedder->embed(reservation, texts, &options)](jsi::Runtime& later) {
        return js_vectors(later, vectors);
      };
    };
  });
}

jsi::Object SdkgenModule::classifyText(jsi::Runtime& js, jsi::Object request,
                                       jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    const auto model = model_at(js, request);
    return [session = model->session, classifier = still_open(model->text),
            text = text_of(js, request.getPropertyAsObject(js, "text")),
            count = integer_at(js, request, "count"),
            options =
                core::run_options_of(texts_at(js, request, "settings"))](const Task& task) mutable {
      options.cancellation = task.cancellation();
      core::Reservation reservation(session, true);
      return labels_result(classifier->classify(reservation, text, count, &options));
    };
  });
}

jsi::Object SdkgenModule::encode(jsi::Runtime& js, jsi::Object request) {
  return reply_of(js, [&] { return js_tokens(js, prepare_encoding(js, request)()); });
}

jsi::Object SdkgenModule::encodeAsync(jsi::Runtime& js, jsi::Object request,
                                      jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    return [encoded = prepare_encoding(js, request)](const Task& task) -> Task::Result {
      core::Cancellation::check(task.cancellation().get());
      return [batch = encoded()](jsi::Runtime& later) { return js_tokens(later, batch); };
    };
  });
}

jsi::Object SdkgenModule::decode(jsi::Runtime& js, jsi::Object request) {
  return reply_of(js, [&] {
    const jsi::Array given = array_at(js, request, "ids");
    std::vector<std::int64_t> ids(given.size(js));
    for (std::size_t i = 0; i < ids.size(); ++i) {
      ids[i] = static_cast<std::int64_t>(given.getValueAtIndex(js, i).asNumber());
    }
    const bool skips = request.getProperty(js, "skipSpecialTokens").asBool();
    return js_string(js, still_open(model_at(js, request)->text)->tokenizer().decode(ids, skips));
  });
}

jsi::Object SdkgenModule::idOf(jsi::Runtime& js, jsi::Object model, jsi::String token) {
  return reply_of(js, [&] {
    const auto text = still_open(target_of<Model>(js, model)->text);
    const auto id = text->tokenizer().id_of(token.utf8(js));
    return id ? jsi::Value(*id) : jsi::Value::undefined();
  });
}

jsi::Object SdkgenModule::tokenOf(jsi::Runtime& js, jsi::Object model, double id) {
  return reply_of(js, [&] {
    const auto text = still_open(target_of<Model>(js, model)->text);
    const auto token = text->tokenizer().token_of(static_cast<std::int64_t>(id));
    return token ? jsi::Value(js_string(js, *token)) : jsi::Value::undefined();
  });
}

}  // namespace facebook::react
