#include "task_calls.h"

#include "core/base/option_settings.h"

namespace sdkgen_core::jni {

TaskCall::TaskCall(JNIEnv* env, jobject reservation, jobjectArray settings, jobject cancellation)
    : model_(lookup<Reservation>(env, reservation)) {
  if (settings == nullptr) return;
  options_ = run_options_of(utf8_of_all(env, settings));
  options_->cancellation = cancellation_of(env, cancellation);
}

jobjectArray java_labels(JNIEnv* env, const std::vector<Label>& labels) {
  const Local<jclass> type(env, required(env, env->FindClass("sdkgen/runtime/Label")));
  jmethodID constructor =
      required(env, env->GetMethodID(type.get(), "<init>", "(I" JAVA_STRING "F)V"));
  jobjectArray array =
      required(env, env->NewObjectArray(static_cast<jsize>(labels.size()), type.get(), nullptr));
  jsize next = 0;
  for (const Label& label : labels) {
    const Local<jstring> name(env, java_string(env, label.name));
    const Local<jobject> element(
        env, env->NewObject(type.get(), constructor, static_cast<jint>(label.index), name.get(),
                            label.score));
    stop_if_thrown(env);
    env->SetObjectArrayElement(array, next++, element.get());
    stop_if_thrown(env);
  }
  return array;
}

}  // namespace sdkgen_core::jni
