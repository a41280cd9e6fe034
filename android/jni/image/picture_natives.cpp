// The native methods of PictureNative.java.

#include "picture_natives.h"

#include <array>
#include <utility>

#include "../tasks/task_calls.h"
#include "core/image/picture_task.h"
#include "java_picture.h"

namespace sdkgen_core::jni {
namespace {

void check(JNIEnv* env, jclass, jobject picture) {
  guarded(env, [&] { check_java_picture(env, picture); });
}

jint divisor(JNIEnv* env, jclass, jint width, jint height) {
  return guarded(env, [&] { return decoding_divisor(width, height); });
}

jlong open_task(JNIEnv* env, jclass, jobject model, jstring description) {
  return guarded(env, [&] {
    const auto session = lookup<Session>(env, model);
    return new_handle(std::make_shared<const PictureTask>(*session, utf8_of(env, description)));
  });
}

jlong prepare(JNIEnv* env, jclass, jobject resource, jint input, jobject picture,
              jobject cancellation, jdoubleArray placement) {
  return guarded(env, [&] {
    const auto task = lookup<const PictureTask>(env, resource);
    const auto stop = cancellation_of(env, cancellation);
    PreparedPicture prepared =
        task->prepare(static_cast<std::size_t>(input), picture_of(env, picture), stop.get());
    const Placement& where = prepared.placement;
    const std::array<jdouble, 6> numbers = {static_cast<jdouble>(where.picture_width),
                                            static_cast<jdouble>(where.picture_height),
                                            where.scale_x,
                                            where.scale_y,
                                            where.offset_x,
                                            where.offset_y};
    env->SetDoubleArrayRegion(placement, 0, static_cast<jsize>(numbers.size()), numbers.data());
    stop_if_thrown(env);
    return new_handle(std::move(prepared.tensor));
  });
}

jobjectArray classify(JNIEnv* env, jclass, jobject resource, jobject reservation, jobject picture,
                      jint count, jobjectArray settings, jobject cancellation) {
  return guarded(env, [&] {
    const TaskCall call(env, reservation, settings, cancellation);
    const auto task = lookup<const PictureTask>(env, resource);
    return java_labels(
        env, task->classify(call.model(), picture_of(env, picture), count, call.options()));
  });
}

}  // namespace

void register_picture_natives(JNIEnv* env) {
  const Local<jclass> owner(env, required(env, env->FindClass("sdkgen/runtime/PictureNative")));
  // clang-format off
  register_natives(env, owner.get(), {
      {"check", "(" SDK_CLASS("Picture") ")V", check},
      {"decodingDivisor", "(II)I", divisor},
      {"open", "(" RESOURCE JAVA_STRING ")J", open_task},
      {"share", "(" RESOURCE ")J", share_task<PictureTask>},
      {"prepare", "(" RESOURCE "I" SDK_CLASS("Picture") RESOURCE "[D)J", prepare},
      {"classify", "(" RESOURCE RESOURCE SDK_CLASS("Picture") "I" CALL_OPTIONS
                   "[" SDK_CLASS("Label"), classify},
  });
  // clang-format on
}

}  // namespace sdkgen_core::jni
