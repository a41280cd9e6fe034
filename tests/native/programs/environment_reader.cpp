// Is in the middle of reading the environment, as getenv on another thread may be, while the core
// starts ONNX Runtime. The argument is a stand-in for that library.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "core/runtime/runtime.h"

namespace {

std::vector<char*> entries_of(char** environment) {
  std::vector<char*> entries;
  while (*environment != nullptr) entries.push_back(*environment++);
  return entries;
}

}  // namespace

int main(int, char** arguments) {
  // From now on the array is the C library's own, which the next setenv changes or frees.
  ::setenv("SET_BY_THE_APP", "1", 1);
  char** being_read = environ;
  const std::vector<char*> before = entries_of(being_read);

  sdkgen_core::set_runtime_library(arguments[1]);
  try {
    sdkgen_core::runtime();
  } catch (const sdkgen_core::Error& error) {
    std::puts(error.what());
  }

  std::puts(entries_of(being_read) == before ? "untouched" : "changed");
  std::puts(std::getenv("SET_BY_THE_APP"));
}
