// Stands in for core/runtime/runtime.cpp. Preparing a model asks only for the version.

#include "core/runtime/runtime.h"
#include "support.h"

namespace sdkgen_core {

const Runtime& runtime() {
  static Runtime instance;
  instance.minor_version = runtime_minor_version;
  return instance;
}

}  // namespace sdkgen_core
