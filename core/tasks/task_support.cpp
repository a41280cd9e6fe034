#include "task_support.h"

#include <utility>

#include "../base/text.h"

namespace sdkgen_core {
namespace {

[[noreturn]] void refuse_description() {
  throw Error(ErrorCode::kInternal,
              "The task's description does not fit the SDK. Generate the SDK again.");
}

}  // namespace

Json parse_description(std::string_view description) {
  std::optional<Json> json = Json::parse(description);
  if (!json) refuse_description();
  return std::move(*json);
}

std::size_t count_in(const Json& number) {
  const auto count = parse_unsigned(number.text);
  if (!count) refuse_description();
  return static_cast<std::size_t>(*count);
}

std::size_t position_of(const Json& name, const std::vector<Port>& ports) {
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].name == name.text) return i;
  }
  refuse_description();
}

TaskRuns::TaskRuns(Reservation& model, const RunOptions* options)
    : model_(model), options_(options), in_use_(model.session_->in_use_) {
  if (!model.model_) throw Error(ErrorCode::kInternal, "The call was made twice.");
}

const Cancellation* TaskRuns::cancellation() const {
  return options_ != nullptr ? options_->cancellation.get() : nullptr;
}

std::vector<ValuePtr> TaskRuns::empty_inputs() const {
  return std::vector<ValuePtr>(model_.signature().inputs().size());
}

ValuePtr TaskRuns::run(const std::vector<ValuePtr>& inputs, std::size_t output) const {
  std::vector<OutputSlot> outputs(model_.signature().outputs().size(), {false, nullptr});
  outputs.at(output).is_wanted = true;
  model_.session_->run_on(*model_.model_, inputs.data(), outputs.data(), options_);
  return std::move(outputs[output].value);
}

}  // namespace sdkgen_core
