// The native methods of GenerationNative.java.

#include "generation_natives.h"

#include "../handles.h"
#include "core/generation/conversation.h"

namespace sdkgen_core::jni {
namespace {

GenerationOptions options_of(JNIEnv* env, jobjectArray settings, jobject cancellation) {
  GenerationOptions options = generation_options_of(utf8_of_all(env, settings));
  options.cancellation = cancellation_of(env, cancellation);
  return options;
}

// Each piece allocates one string on the Java heap, and nothing else.
TextListener listener_of(JNIEnv* env, jobject listener) {
  if (listener == nullptr) return nullptr;
  jmethodID on_text = method_of(env, listener, "onText", "(" JAVA_STRING ")V");
  return [=](std::string_view piece) {
    const Local<jstring> text(env, java_string(env, piece));
    env->CallVoidMethod(listener, on_text, text.get());
    stop_if_thrown(env);
  };
}

jintArray java_ints(JNIEnv* env, const TokenList& tokens) {
  const auto count = static_cast<jsize>(tokens.size());
  jintArray array = required(env, env->NewIntArray(count));
  if (count > 0) env->SetIntArrayRegion(array, 0, count, tokens.data());
  stop_if_thrown(env);
  return array;
}

jobject java_result(JNIEnv* env, const GenerationResult& result) {
  jclass type = required(env, env->FindClass("sdkgen/runtime/GenerationResult"));
  jmethodID constructor =
      required(env, env->GetMethodID(type, "<init>", "(" JAVA_STRING "I[I[IIDD)V"));
  return env->NewObject(type, constructor, java_string(env, result.text),
                        static_cast<jint>(result.reason), java_ints(env, result.prompt_tokens),
                        java_ints(env, result.generated_tokens),
                        static_cast<jint>(result.cached_token_count),
                        result.first_token_milliseconds, result.tokens_per_second);
}

jobject complete_prompt(JNIEnv* env, jclass, jobject model, jobject task, jstring prompt,
                        jobjectArray settings, jobject cancellation, jobject listener) {
  return guarded(env, [&] {
    return java_result(env, complete(lookup<Session>(env, model), lookup<const TextTask>(env, task),
                                     utf8_of(env, prompt), options_of(env, settings, cancellation),
                                     listener_of(env, listener)));
  });
}

jlong open_conversation(JNIEnv* env, jclass, jobject model, jobject task, jstring system,
                        jobjectArray history) {
  return guarded(env, [&] {
    std::vector<Turn> turns;
    for (jsize i = 0, end = env->GetArrayLength(history); i < end; i += 2) {
      turns.push_back({utf8_at(env, history, i), utf8_at(env, history, i + 1)});
    }
    return new_handle(std::make_shared<Conversation>(lookup<Session>(env, model),
                                                     lookup<const TextTask>(env, task),
                                                     utf8_of(env, system), std::move(turns)));
  });
}

jobject send_message(JNIEnv* env, jclass, jobject conversation, jstring message,
                     jobjectArray settings, jobject cancellation, jobject listener) {
  return guarded(env, [&] {
    return java_result(env,
                       lookup<Conversation>(env, conversation)
                           ->send(utf8_of(env, message), options_of(env, settings, cancellation),
                                  listener_of(env, listener)));
  });
}

jobjectArray history(JNIEnv* env, jclass, jobject conversation) {
  return guarded(env, [&] {
    const std::vector<Turn> turns = lookup<Conversation>(env, conversation)->history();
    return java_strings(env, 2 * turns.size(), [&](std::size_t i) -> std::string_view {
      return i % 2 == 0 ? turns[i / 2].message : turns[i / 2].reply;
    });
  });
}

void close_conversation(JNIEnv* env, jclass, jobject conversation) {
  guarded(env, [&] { lookup<Conversation>(env, conversation)->close(); });
}

}  // namespace

#define GENERATES \
  JAVA_STRING "[" JAVA_STRING RESOURCE SDK_CLASS("TextListener") ")" SDK_CLASS("GenerationResult")

void register_generation_natives(JNIEnv* env) {
  const Local<jclass> owner(env, required(env, env->FindClass("sdkgen/runtime/GenerationNative")));
  // clang-format off
  register_natives(env, owner.get(), {
      {"complete", "(" RESOURCE RESOURCE GENERATES, complete_prompt},
      {"open", "(" RESOURCE RESOURCE JAVA_STRING "[" JAVA_STRING ")J", open_conversation},
      {"send", "(" RESOURCE GENERATES, send_message},
      {"history", "(" RESOURCE ")[" JAVA_STRING, history},
      {"close", "(" RESOURCE ")V", close_conversation},
  });
  // clang-format on
}

}  // namespace sdkgen_core::jni
