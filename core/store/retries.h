#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "../http/response.h"
#include "../tables/store_options.h"

namespace sdkgen_core {

inline void pause_for(std::chrono::milliseconds time, const Cancellation* cancellation) {
  const auto end = std::chrono::steady_clock::now() + time;
  do {
    Cancellation::check(cancellation);
    std::this_thread::sleep_for(std::min(time, std::chrono::milliseconds(10)));
  } while (std::chrono::steady_clock::now() < end);
}

// Decides whether a request that failed is made again, and when.
class Retries {
 public:
  explicit Retries(const DownloadOptions& options) : options_(options) {}

  void start_again() { used_ = 0; }

  // Call it while `error` is being handled. It waits, or throws the error on.
  void wait_after(const Error& error) {
    constexpr std::chrono::milliseconds kLongestWait = std::chrono::minutes(1);
    const auto* busy = dynamic_cast<const http::Busy*>(&error);
    const std::chrono::milliseconds asked = busy != nullptr ? busy->wait() : std::chrono::seconds();
    const bool may_pass = busy != nullptr || error.code() == ErrorCode::kNetworkFailed ||
                          error.code() == ErrorCode::kDownloadStalled;
    if (!may_pass || used_ >= options_.retries || asked > kLongestWait) throw;
    const std::chrono::milliseconds own(std::int64_t{options_.retry_delay_millis}
                                        << std::min(used_++, 16));
    pause_for(std::max(asked, std::min(own, kLongestWait)), options_.cancellation.get());
  }

 private:
  const DownloadOptions& options_;
  int used_ = 0;
};

}  // namespace sdkgen_core
