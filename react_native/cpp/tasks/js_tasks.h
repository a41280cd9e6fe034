// What the text and picture methods share.

#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/tasks/labels.h"
#include "js_model.h"

namespace sdkgen_core::react {

std::shared_ptr<Model> model_at(jsi::Runtime& js, const jsi::Object& request);

// TypeScript has checked that it is a safe integer.
std::int64_t integer_at(jsi::Runtime& js, const jsi::Object& object, const char* name);

// One of a model's tasks, which are dropped when it closes.
template <typename T>
const std::shared_ptr<const T>& still_open(const std::shared_ptr<const T>& task) {
  if (!task) throw Error(ErrorCode::kClosed, "The model is closed.");
  return task;
}

Task::Result labels_result(std::vector<Label> labels);

}  // namespace sdkgen_core::react
