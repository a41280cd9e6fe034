// Embeds texts through the core alone, and prints a row of numbers for each.
// Takes ONNX Runtime's library, the model, its table's name, the task's description and the texts.

#include <iostream>

#include "core/text/text_task.h"

int main(int count, char** arguments) {
  using namespace sdkgen_core;
  set_runtime_library(arguments[1]);
  Signature signature = Signature::any();
  signature.set_tokenizer_table(arguments[3]);
  LoadOptions options;
  options.weights = WeightsMode::kMapped;
  options.cache_folder = std::string(arguments[2]) + ".cache";
  try {
    const auto session = std::make_shared<Session>(
        Source{{LocationContent{arguments[2]}, "", ""}, {}}, signature, options);
    const TextTask task(*session, arguments[4]);
    Reservation model(session, true);
    for (const auto& row : task.embed(model, {arguments + 5, arguments + count}, nullptr)) {
      for (const float number : row) std::cout << number << ' ';
      std::cout << '\n';
    }
  } catch (const Error& error) {
    std::cout << error.what();
    return static_cast<int>(error.code());
  }
}
