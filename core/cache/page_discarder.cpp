#include "page_discarder.h"

#include <chrono>

namespace sdkgen_core {
namespace {

// A fast core touches about a megabyte of new pages in this time.
constexpr std::chrono::microseconds kInterval(250);

}  // namespace

PageDiscarder::PageDiscarder(const Mapping& pages, std::size_t kept_size) {
  std::unique_lock starting(mutex_);
  thread_ = std::thread([this, &pages, kept_size] {
    std::unique_lock lock(mutex_);
    has_started_ = true;
    changed_.notify_all();
    while (!changed_.wait_for(lock, kInterval, [this] { return is_stopped_; })) {
      pages.discard(kept_size, pages.size() - kept_size);
    }
  });
  // A new thread may wait long for its first turn, while the pages fill up.
  changed_.wait(starting, [this] { return has_started_; });
}

PageDiscarder::~PageDiscarder() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopped_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

}  // namespace sdkgen_core
