#pragma once

#include <string>
#include <vector>

#include "../onnx/element_type.h"
#include "../runtime/runtime.h"

namespace sdkgen_core {

// An input or output as ONNX Runtime reports it.
struct SessionPort {
  std::string name;
  // Without the shape, such as "float32" or "sequence<map<int64,float32>>".
  std::string type;
  // Empty for a scalar and for an unknown rank alike. A free size is negative.
  Shape shape;
  // One for each dimension, empty where it has no name.
  std::vector<std::string> symbols;
  bool has_default = false;

  bool is_required() const;
};

// Those with a default come last.
std::vector<SessionPort> inputs_of(const OrtSession* session);
std::vector<SessionPort> outputs_of(const OrtSession* session);

}  // namespace sdkgen_core
