// Runs a model from x to y through the core alone, for processors that have no JVM here.
// Takes ONNX Runtime's library, the model, a cache folder and the number of a weights mode.

#include <algorithm>
#include <iostream>

#include "core/run/session.h"

int main(int, char** arguments) {
  using namespace sdkgen_core;
  constexpr std::int64_t kRows = 8;
  constexpr std::int64_t kWidth = 256;
  set_runtime_library(arguments[1]);
  Signature signature("Layers");
  signature.add_input("x", "float32[batch,256]");
  signature.add_output("y", "float32[batch,256]");
  LoadOptions options;
  options.cache_folder = arguments[3];
  options.weights = static_cast<WeightsMode>(std::stoi(arguments[4]));
  Session session({{LocationContent{arguments[2]}, "", ""}, {}}, signature, options);

  const ValuePtr x = Value::allocate(ElementType::kFloat32, {kRows, kWidth});
  std::fill_n(reinterpret_cast<float*>(x->writable_bytes()), x->count(), 1.0F);
  OutputSlot y;
  session.run(&x, &y, nullptr);
  const LoadReport report = session.report();
  std::cout << *reinterpret_cast<const float*>(y.value->bytes()) << ' ' << report.copied_bytes
            << ' ' << report.mapped_bytes + report.cached_bytes << ' ' << report.cache_written_bytes
            << '\n';
}
