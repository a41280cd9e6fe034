#include "js_tasks.h"

#include <utility>

namespace sdkgen_core::react {

std::shared_ptr<Model> model_at(jsi::Runtime& js, const jsi::Object& request) {
  return target_of<Model>(js, request.getPropertyAsObject(js, "model"));
}

std::int64_t integer_at(jsi::Runtime& js, const jsi::Object& object, const char* name) {
  return static_cast<std::int64_t>(object.getProperty(js, name).asNumber());
}

Task::Result labels_result(std::vector<Label> labels) {
  return [labels = std::move(labels)](jsi::Runtime& js) {
    return js_array(js, labels.size(), [&](std::size_t i) {
      jsi::Object label(js);
      label.setProperty(js, "name", js_string(js, labels[i].name));
      label.setProperty(js, "score", static_cast<double>(labels[i].score));
      label.setProperty(js, "index", static_cast<double>(labels[i].index));
      return label;
    });
  };
}

}  // namespace sdkgen_core::react
