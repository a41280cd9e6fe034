// This is compiled after React Native's JSCRuntime.cpp, as one file.

#include "host.h"

// The library exports this without a header. JSGarbageCollect only asks for a later collection.
extern "C" void JSSynchronousGarbageCollectForDebugging(JSContextRef);

std::unique_ptr<facebook::jsi::Runtime> host::make_runtime() {
  namespace jsi = facebook::jsi;
  auto js = std::make_unique<facebook::jsc::JSCRuntime>();
  const auto collect = [context = js->getContext()](jsi::Runtime&, const jsi::Value&,
                                                    const jsi::Value*, std::size_t) {
    JSSynchronousGarbageCollectForDebugging(context);
    return jsi::Value();
  };
  const auto name = jsi::PropNameID::forAscii(*js, "gc");
  js->global().setProperty(*js, name, jsi::Function::createFromHostFunction(*js, name, 0, collect));
  return js;
}
