#pragma once

#include <memory>
#include <mutex>
#include <utility>

// Each has its own lock, held briefly, so that the test orders the threads as little as it can.
template <typename T>
class Shared {
 public:
  std::shared_ptr<T> get() const {
    const std::scoped_lock lock(mutex_);
    return held_;
  }
  std::shared_ptr<T> exchange(std::shared_ptr<T> next) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(held_, std::move(next));
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<T> held_;
};
