#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cached_load.h"
#include "load_job.h"
#include "loaded_model.h"

namespace sdkgen_core {

// A load for the CPU provider. It chooses the weights' mode, and falls back as `auto` allows.
class CpuLoad {
 public:
  // Does all that comes before the packing.
  explicit CpuLoad(std::shared_ptr<LoadJob> job);

  // Whether the packing can go on after the load has returned, and there is any.
  bool can_pack_later() const;
  // Prepares for `finish` on another thread. Returns what makes the model for the meantime.
  std::function<LoadedModel()> unpacked_maker();

  // `options` are the job's, or on another thread those without its listener and cancellation.
  LoadedModel finish(const LoadOptions& options);
  // All that the load has written so far, even if it has failed.
  std::uint64_t written_bytes() const;

 private:
  bool is_slow_unpacked() const { return job_->model->sizes().is_slow_unpacked(); }
  void fall_back(const Error& error);
  void choose_uncached(const std::string& instead, const std::string& reason);

  std::shared_ptr<LoadJob> job_;
  LoadReport report_;
  WeightsMode weights_;
  std::uint64_t written_bytes_ = 0;
  std::optional<CachedLoad> cached_;
  bool is_alone_ = true;
};

}  // namespace sdkgen_core
