// Prepares the model at each path on standard input. Answers on one line with an error's code and
// message, or with 0 after it has written what ONNX Runtime would get to the file "skeleton".
// A path that holds ".json" is verified as a manifest instead.

#include "core/base/errors.h"
#include "core/source/manifest.h"
#include "preparing.h"
#include "support.h"

int main() {
  using namespace sdkgen_core;
  for (std::string path; std::getline(std::cin, path);) {
    try {
      if (path.find(".json") != std::string::npos) {
        verify_manifest(path, nullptr);
      } else {
        write_file("skeleton", Preparation({file_at(path), {}}).model.bytes());
      }
      std::cout << "0 " << std::endl;
    } catch (...) {
      const Error error = current_error();
      std::string message = error.what();
      for (char& letter : message) letter = letter == '\n' ? ' ' : letter;
      std::cout << static_cast<int>(error.code()) << ' ' << message << std::endl;
    }
  }
}
