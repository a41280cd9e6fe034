#include <ReactCommon/TurboModuleBinding.h>

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <iostream>
#include <mutex>
#include <sstream>

#include "SdkgenModule.h"
#include "host.h"

namespace jsi = facebook::jsi;
namespace react = facebook::react;

namespace {

class Queue : public react::CallInvoker {
 public:
  void invokeAsync(react::CallFunc&& call) noexcept override {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(std::move(call));
    has_call_.notify_one();
  }

  // The New Architecture has no use for it.
  void invokeSync(react::CallFunc&&) override { std::abort(); }

  react::CallFunc take() {
    std::unique_lock lock(mutex_);
    has_call_.wait(lock, [this] { return !calls_.empty(); });
    react::CallFunc call = std::move(calls_.front());
    calls_.pop_front();
    return call;
  }

 private:
  std::mutex mutex_;
  std::condition_variable has_call_;
  std::deque<react::CallFunc> calls_;
};

// A template, because only newer releases of React Native give a provider the runtime.
template <typename Binding>
void install_module(jsi::Runtime& js, const std::shared_ptr<react::TurboModule>& module) {
  const auto find = [module](const std::string& name) {
    return name == react::SdkgenModule::kModuleName ? module : nullptr;
  };
  const auto provide = [find](jsi::Runtime&, const std::string& name) { return find(name); };
  if constexpr (requires { Binding::install(js, provide); }) {
    Binding::install(js, provide);
  } else {
    Binding::install(js, find);
  }
}

// Returns when the script asks for a reload, which destroys the runtime.
void run_script(const std::vector<std::string>& arguments, int reloads) {
  bool is_reloading = false;
  const auto queue = std::make_shared<Queue>();
  const auto runtime = host::make_runtime();
  jsi::Runtime& js = *runtime;
  js.global().setProperty(js, "RN$Bridgeless", true);
  install_module<react::TurboModuleBinding>(js, std::make_shared<react::SdkgenModule>(queue));
  host::start_app(js, queue);

  jsi::Object services(js);
  host::install_services(js, services, queue);
  const auto reload = [&](jsi::Runtime&, const jsi::Value&, const jsi::Value*, std::size_t) {
    is_reloading = true;
    return jsi::Value();
  };
  const auto name = jsi::PropNameID::forAscii(js, "reload");
  services.setProperty(js, name, jsi::Function::createFromHostFunction(js, name, 0, reload));
  services.setProperty(js, "reloads", reloads);
  jsi::Array given(js, arguments.size() - 1);
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    given.setValueAtIndex(js, i - 1, jsi::String::createFromUtf8(js, arguments[i]));
  }
  services.setProperty(js, "arguments", given);
  js.global().setProperty(js, "host", services);

  std::ostringstream script;
  script << std::ifstream(arguments[0]).rdbuf();
  try {
    js.evaluateJavaScript(std::make_shared<jsi::StringBuffer>(script.str()), arguments[0]);
    js.drainMicrotasks();
    while (!is_reloading) {
      queue->take()(js);
      js.drainMicrotasks();
    }
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << std::endl;
    std::_Exit(1);
  }
}

}  // namespace

// Takes a script and its arguments. The script ends the program.
int main(int count, char** arguments) {
  if (count < 2) return 2;
  for (int reloads = 0;; ++reloads) run_script({arguments + 1, arguments + count}, reloads);
}
