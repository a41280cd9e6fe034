#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace sdkgen_core {

// While this lives, a thread does the same thing again and again. It gives memory back during a
// call into ONNX Runtime that never calls the SDK.
class Repeater {
 public:
  // `action` must not throw.
  Repeater(std::chrono::microseconds interval, std::function<void()> action);
  Repeater(const Repeater&) = delete;
  Repeater& operator=(const Repeater&) = delete;
  ~Repeater();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_started_ = false;
  bool is_stopped_ = false;
  std::thread thread_;
};

}  // namespace sdkgen_core
