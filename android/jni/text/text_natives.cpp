// The native methods of TextNative.java.

#include "text_natives.h"

#include "../tasks/task_calls.h"
#include "core/text/text_task.h"

namespace sdkgen_core::jni {
namespace {

std::shared_ptr<const TextTask> task_of(JNIEnv* env, jobject task) {
  return lookup<const TextTask>(env, task);
}

jlong open_task(JNIEnv* env, jclass, jobject model, jstring description) {
  return guarded(env, [&] {
    const auto session = lookup<Session>(env, model);
    return new_handle(std::make_shared<const TextTask>(*session, utf8_of(env, description)));
  });
}

jint size(JNIEnv* env, jclass, jobject task) {
  return guarded(env, [&] { return static_cast<jint>(task_of(env, task)->tokenizer().size()); });
}

jint max_tokens(JNIEnv* env, jclass, jobject task) {
  return guarded(env, [&] { return static_cast<jint>(task_of(env, task)->max_tokens()); });
}

jobject java_tokens(JNIEnv* env, const TokenBatch& batch) {
  if (batch.ids.size() > INT32_MAX) {
    throw Error(ErrorCode::kInvalidArgument,
                "The tokens are too many for a Java array. Encode fewer texts at once.");
  }
  jclass type = required(env, env->FindClass("sdkgen/runtime/Tokens"));
  jmethodID constructor = required(env, env->GetMethodID(type, "<init>", "(II[J[J[J)V"));
  return env->NewObject(type, constructor, static_cast<jint>(batch.rows),
                        static_cast<jint>(batch.length), java_longs(env, batch.ids),
                        java_longs(env, batch.mask), java_longs(env, batch.type_ids));
}

jobject encode(JNIEnv* env, jclass, jobject task, jobjectArray firsts, jobjectArray pairs,
               jboolean add_special_tokens, jboolean has_max_tokens, jint max_tokens, jint pad_to) {
  return guarded(env, [&] {
    std::vector<Text> texts;
    for (jsize i = 0, end = env->GetArrayLength(firsts); i < end; ++i) {
      texts.push_back({utf8_at(env, firsts, i), std::nullopt});
      if (pairs != nullptr) texts.back().pair = utf8_at(env, pairs, i);
    }
    TextOptions options;
    options.add_special_tokens = add_special_tokens == JNI_TRUE;
    if (has_max_tokens == JNI_TRUE) options.max_tokens = max_tokens;
    options.pad_to = pad_to;
    return java_tokens(env, task_of(env, task)->encode(texts, options));
  });
}

jstring decode(JNIEnv* env, jclass, jobject task, jlongArray ids, jboolean skip_special_tokens) {
  return guarded(env, [&] {
    return java_string(env, task_of(env, task)->tokenizer().decode(
                                longs_of(env, ids), skip_special_tokens == JNI_TRUE));
  });
}

jint id_of(JNIEnv* env, jclass, jobject task, jstring token) {
  return guarded(
      env, [&] { return task_of(env, task)->tokenizer().id_of(utf8_of(env, token)).value_or(-1); });
}

jstring token_of(JNIEnv* env, jclass, jobject task, jlong id) {
  return guarded(env, [&] {
    const std::optional<std::string> token = task_of(env, task)->tokenizer().token_of(id);
    return token ? java_string(env, *token) : nullptr;
  });
}

jobjectArray java_vectors(JNIEnv* env, const std::vector<std::vector<float>>& vectors) {
  jclass type = required(env, env->FindClass("[F"));
  jobjectArray array =
      required(env, env->NewObjectArray(static_cast<jsize>(vectors.size()), type, nullptr));
  jsize next = 0;
  for (const std::vector<float>& numbers : vectors) {
    const auto count = static_cast<jsize>(numbers.size());
    const Local<jfloatArray> element(env, required(env, env->NewFloatArray(count)));
    if (count > 0) env->SetFloatArrayRegion(element.get(), 0, count, numbers.data());
    stop_if_thrown(env);
    env->SetObjectArrayElement(array, next++, element.get());
    stop_if_thrown(env);
  }
  return array;
}

jobjectArray embed(JNIEnv* env, jclass, jobject task, jobject reservation, jobjectArray texts,
                   jobjectArray settings, jobject cancellation) {
  return guarded(env, [&] {
    const TaskCall call(env, reservation, settings, cancellation);
    return java_vectors(
        env, task_of(env, task)->embed(call.model(), utf8_of_all(env, texts), call.options()));
  });
}

jobjectArray classify(JNIEnv* env, jclass, jobject task, jobject reservation, jstring first,
                      jstring pair, jint count, jobjectArray settings, jobject cancellation) {
  return guarded(env, [&] {
    const TaskCall call(env, reservation, settings, cancellation);
    Text text{utf8_of(env, first), std::nullopt};
    if (pair != nullptr) text.pair = utf8_of(env, pair);
    return java_labels(env,
                       task_of(env, task)->classify(call.model(), text, count, call.options()));
  });
}

}  // namespace

void register_text_natives(JNIEnv* env) {
  const Local<jclass> owner(env, required(env, env->FindClass("sdkgen/runtime/TextNative")));
  // clang-format off
  register_natives(env, owner.get(), {
      {"open", "(" RESOURCE JAVA_STRING ")J", open_task},
      {"share", "(" RESOURCE ")J", share_task<TextTask>},
      {"size", "(" RESOURCE ")I", size},
      {"maxTokens", "(" RESOURCE ")I", max_tokens},
      {"encode", "(" RESOURCE "[" JAVA_STRING "[" JAVA_STRING "ZZII)" SDK_CLASS("Tokens"), encode},
      {"decode", "(" RESOURCE "[JZ)" JAVA_STRING, decode},
      {"idOf", "(" RESOURCE JAVA_STRING ")I", id_of},
      {"tokenOf", "(" RESOURCE "J)" JAVA_STRING, token_of},
      {"embed", "(" RESOURCE RESOURCE "[" JAVA_STRING CALL_OPTIONS "[[F", embed},
      {"classify", "(" RESOURCE RESOURCE JAVA_STRING JAVA_STRING "I" CALL_OPTIONS
                   "[" SDK_CLASS("Label"), classify},
  });
  // clang-format on
}

}  // namespace sdkgen_core::jni
