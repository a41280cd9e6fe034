#pragma once

#include <jni.h>

#include <memory>
#include <optional>
#include <vector>

#include "../handles.h"
#include "core/tasks/labels.h"

// What the native methods for text and for pictures share.
namespace sdkgen_core::jni {

// The arguments that TaskCalls.java gives every call of a task.
class TaskCall {
 public:
  TaskCall(JNIEnv* env, jobject reservation, jobjectArray settings, jobject cancellation);

  Reservation& model() const { return *model_; }
  // Null if the call has none.
  const RunOptions* options() const { return options_ ? &*options_ : nullptr; }

 private:
  std::shared_ptr<Reservation> model_;
  std::optional<RunOptions> options_;
};

template <typename Task>
jlong share_task(JNIEnv* env, jclass, jobject task) {
  return guarded(env, [&] { return new_handle(lookup<const Task>(env, task)); });
}

jobjectArray java_labels(JNIEnv* env, const std::vector<Label>& labels);

}  // namespace sdkgen_core::jni

// The end of the descriptor of a method that takes a TaskCall's settings and cancellation.
#define CALL_OPTIONS "[" JAVA_STRING RESOURCE ")"
