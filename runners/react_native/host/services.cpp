#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <optional>
#include <sstream>

#include "MemorySampler.h"
#include "host.h"

namespace host {

namespace jsi = facebook::jsi;

void install_services(jsi::Runtime& js, jsi::Object& host,
                      const std::shared_ptr<facebook::react::CallInvoker>& invoker) {
  const auto add = [&](const char* name, unsigned arity, auto body) {
    const auto call = [=](jsi::Runtime&, const jsi::Value&, const jsi::Value* arguments,
                          std::size_t count) -> jsi::Value {
      if (count != arity) throw std::invalid_argument(std::string(name) + ": wrong arguments");
      return body(arguments);
    };
    const auto key = jsi::PropNameID::forAscii(js, name);
    host.setProperty(js, key, jsi::Function::createFromHostFunction(js, key, arity, call));
  };
  using Arguments = const jsi::Value*;

  add("print", 1, [&js](Arguments arguments) {
    std::cout << arguments[0].asString(js).utf8(js) << std::endl;
    return jsi::Value();
  });
  // Without destructors, as an app ends: background threads may still be working.
  add("exit", 1, [](Arguments arguments) -> jsi::Value {
    std::_Exit(static_cast<int>(arguments[0].asNumber()));
  });
  add("now", 0, [](Arguments) {
    const auto time = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(time).count();
  });
  add("readFile", 1, [&js](Arguments arguments) {
    const std::string path = arguments[0].asString(js).utf8(js);
    const auto size = std::filesystem::file_size(path);
    jsi::Value buffer = js.global()
                            .getPropertyAsFunction(js, "ArrayBuffer")
                            .callAsConstructor(js, static_cast<double>(size));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(buffer.asObject(js).getArrayBuffer(js).data(js)),
              static_cast<std::streamsize>(size));
    return buffer;
  });
  add("appendFile", 2, [&js](Arguments arguments) {
    const jsi::ArrayBuffer buffer = arguments[1].asObject(js).getArrayBuffer(js);
    std::ofstream(arguments[0].asString(js).utf8(js), std::ios::binary | std::ios::app)
        .write(reinterpret_cast<const char*>(buffer.data(js)),
               static_cast<std::streamsize>(buffer.size(js)));
    return jsi::Value();
  });
  add("wakeAfter", 2, [invoker](Arguments arguments) {
    std::thread([invoker, milliseconds = arguments[0].asNumber(), id = arguments[1].asNumber()] {
      std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(milliseconds));
      invoker->invokeAsync([id](jsi::Runtime& later) {
        later.global().getPropertyAsFunction(later, "wake").call(later, id);
      });
    }).detach();
    return jsi::Value();
  });
  const auto memory = std::make_shared<std::optional<runner::MemorySampler>>();
  add("watchMemory", 0, [memory](Arguments) {
    memory->emplace().start();
    return jsi::Value();
  });
  add("peakMemory", 0, [memory](Arguments) {
    memory->value().stop();
    return static_cast<double>(memory->value().peak());
  });
  add("currentMemory", 0,
      [memory](Arguments) { return static_cast<double>(memory->value().now()); });
  add("memoryTimeline", 0, [memory, &js](Arguments) {
    std::ostringstream lines;
    memory->value().write_timeline(lines);
    return jsi::String::createFromUtf8(js, lines.str());
  });
}

}  // namespace host
