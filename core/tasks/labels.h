#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "../base/json.h"
#include "small_graph.h"

namespace sdkgen_core {

struct Label {
  // Its position in the model's output.
  std::size_t index = 0;
  std::string name;
  float score = 0;
};

// Turns a classifier's output into labels.
class Labelling {
 public:
  explicit Labelling(const Json& description);

  // The best `count` labels of the output's first row, in order. Equal scores go by index.
  std::vector<Label> best(const ValuePtr& output, std::int64_t count) const;

  // For the caller to call before the model runs.
  static void check_count(std::int64_t count);

 private:
  SmallGraph scores_;
  std::vector<std::string> names_;
};

}  // namespace sdkgen_core
