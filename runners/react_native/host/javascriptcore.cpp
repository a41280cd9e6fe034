#include <JSCRuntime.h>

#include "host.h"

std::unique_ptr<facebook::jsi::Runtime> host::make_runtime() {
  return facebook::jsc::makeJSCRuntime();
}
