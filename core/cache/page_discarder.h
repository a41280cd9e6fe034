#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>

#include "../base/posix_file.h"

namespace sdkgen_core {

// While this lives, a thread keeps giving an anonymous mapping's pages back to the system, so that
// the mapping can be written from end to end and never takes much memory.
class PageDiscarder {
 public:
  // The first `kept_size` bytes are left alone. `pages` must outlive this.
  PageDiscarder(const Mapping& pages, std::size_t kept_size);
  PageDiscarder(const PageDiscarder&) = delete;
  PageDiscarder& operator=(const PageDiscarder&) = delete;
  ~PageDiscarder();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_started_ = false;
  bool is_stopped_ = false;
  std::thread thread_;
};

}  // namespace sdkgen_core
