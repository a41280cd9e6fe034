#include <hermes/hermes.h>

#include "host.h"

// With the heap limit and the microtask queue of React Native's HermesInstance.
std::unique_ptr<facebook::jsi::Runtime> host::make_runtime() {
  const auto collector = ::hermes::vm::GCConfig::Builder().withMaxHeapSize(3072U << 20).build();
  return facebook::hermes::makeHermesRuntime(::hermes::vm::RuntimeConfig::Builder()
                                                 .withGCConfig(collector)
                                                 .withMicrotaskQueue(true)
                                                 .build());
}
