#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../values/value.h"

namespace sdkgen_core {

// A graph that sdkgen wrote for a step before or after the model, such as scaling or pooling. It
// runs on the caller's thread, and several threads may run it at once.
class SmallGraph {
 public:
  // `hex` is the ONNX file, as sdkgen/tasks/graphs.py writes it.
  explicit SmallGraph(std::string_view hex);

  // Takes the inputs in the graph's order, and gives its one output.
  ValuePtr run(const std::vector<ValuePtr>& inputs) const;

 private:
  std::vector<std::string> input_names_;
  Owned<OrtSession> session_;
};

}  // namespace sdkgen_core
