#include "repeater.h"

#include <utility>

namespace sdkgen_core {

Repeater::Repeater(std::chrono::microseconds interval, std::function<void()> action) {
  std::unique_lock starting(mutex_);
  thread_ = std::thread([this, interval, action = std::move(action)] {
    std::unique_lock lock(mutex_);
    has_started_ = true;
    changed_.notify_all();
    while (!changed_.wait_for(lock, interval, [this] { return is_stopped_; })) action();
  });
  // A new thread may wait long for its first turn, while memory fills up.
  changed_.wait(starting, [this] { return has_started_; });
}

Repeater::~Repeater() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopped_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

}  // namespace sdkgen_core
