#pragma once

#include <cstddef>
#include <cstdint>
#include <shared_mutex>
#include <string_view>
#include <vector>

#include "../base/json.h"
#include "../run/session.h"

namespace sdkgen_core {

Json parse_description(std::string_view description);
std::size_t count_in(const Json& number);
// The position of the port that a description names.
std::size_t position_of(const Json& name, const std::vector<Port>& ports);

// The runs of one call to a task. It ends the reservation, however the call ends, and
// `Session::close` waits until then.
class TaskRuns {
 public:
  TaskRuns(Reservation& model, const RunOptions* options);
  TaskRuns(const TaskRuns&) = delete;
  TaskRuns& operator=(const TaskRuns&) = delete;
  ~TaskRuns() { model_.end(); }

  // Null if the call has none.
  const Cancellation* cancellation() const;
  // One null for each of the model's inputs.
  std::vector<ValuePtr> empty_inputs() const;
  // Computes only that output.
  ValuePtr run(const std::vector<ValuePtr>& inputs, std::size_t output) const;

 private:
  Reservation& model_;
  const RunOptions* options_;
  std::shared_lock<std::shared_mutex> in_use_;
};

}  // namespace sdkgen_core
