#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "../base/cancellation.h"
#include "loaded_model.h"

namespace sdkgen_core {

// The model that runs use. While weights are packed in the background that is an unpacked one, and
// the packed one takes over when it is ready. Destroying this stops the packing.
class ModelInUse {
 public:
  using Packing = std::function<LoadedModel(const std::shared_ptr<Cancellation>&)>;

  ModelInUse() = default;
  ModelInUse(const ModelInUse&) = delete;
  ModelInUse& operator=(const ModelInUse&) = delete;
  ~ModelInUse();

  // The loading thread calls these, before any other thread knows of this.
  void start_packing(Packing packing, bool runs_wait);
  // It is dropped if the packed model is ready already.
  void offer(LoadedModel model);
  // Follows `start_packing`. Throws what made the packing fail, if there is no other model.
  void require_model(Cancellation* cancellation);
  void set_load_milliseconds(double milliseconds) { load_milliseconds_ = milliseconds; }

  // The packing calls this between weights and before it fails, with all that the load has written.
  void set_written_bytes(std::uint64_t bytes);
  // The packing calls this between weights. While the first run goes on, it only fetches pages for
  // that. Later runs do not hold the packing up.
  void yield_to_first_run() const;

  // The model as it is now, or the packed one if waiting for it gives the sooner result.
  std::shared_ptr<const LoadedModel> for_run(Cancellation* cancellation) const;
  std::shared_ptr<const LoadedModel> current() const;
  LoadReport report() const;

 private:
  enum class FirstRun : std::uint8_t { kToCome, kGoingOn, kOver };

  void pack(Packing packing) noexcept;
  void wait_for_packing(Cancellation* cancellation) const;
  void wait_until(const std::function<bool()>& is_done, Cancellation* cancellation) const;
  void fetch_for_first_run() const noexcept;
  std::shared_ptr<const void> begin_first_run() const;

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  // It changes under the lock.
  mutable std::atomic<FirstRun> first_run_{FirstRun::kToCome};
  // It no longer changes once the load has returned and `is_packing_` is false.
  std::shared_ptr<const LoadedModel> model_;
  std::atomic<bool> is_packing_{false};
  bool runs_wait_ = false;
  std::exception_ptr failure_;
  std::uint64_t written_bytes_ = 0;
  double load_milliseconds_ = 0;
  std::shared_ptr<Cancellation> stop_ = std::make_shared<Cancellation>();
  std::thread packer_;
};

}  // namespace sdkgen_core
