#include "cpu_load.h"

#include <algorithm>
#include <utility>

#include "../base/text.h"
#include "../onnx/streamlining.h"
#include "../tables/providers.h"
#include "session_maker.h"

namespace sdkgen_core {
namespace {

// Below this, optimizing and packing cost next to nothing and the disk would gain nothing.
constexpr std::uint64_t kSmallestWorthCaching = 1U << 20U;
constexpr const char* kQuantizedAreSlow =
    "Unpacked, this model's quantized weights make a run 3 to 50 times slower, and may take more "
    "memory during it.";

// Before 1.32, ONNX Runtime plans which tensors share a buffer by comparing each with all others.
bool is_slow_to_plan(const PreparedModel& graph) {
  return graph.node_count() >= 1000 && runtime().minor_version < 32 &&
         !has_hidden_axes(graph.bytes());
}

}  // namespace

CpuLoad::CpuLoad(std::shared_ptr<LoadJob> job)
    : job_(std::move(job)), weights_(job_->options.weights) {
  job_->report.providers = {kCpuProvider};
  report_ = job_->report;
  const WeightSizes& sizes = job_->model->sizes();
  const std::uint64_t work = std::max(sizes.packable, sizes.rewritten) + sizes.structure;
  if (weights_ == WeightsMode::kAuto && work < kSmallestWorthCaching) {
    choose_uncached("", ": too few would be packed for a cache to help.");
  } else if (weights_ == WeightsMode::kAuto || weights_ == WeightsMode::kCached) {
    try {
      cached_.emplace(*job_, written_bytes_);
      weights_ = WeightsMode::kCached;
    } catch (const Error& error) {
      fall_back(error);
    }
  } else if (weights_ == WeightsMode::kMapped && is_slow_unpacked()) {
    report_.notes.emplace_back(kQuantizedAreSlow);
  }
}

std::uint64_t CpuLoad::written_bytes() const {
  return cached_ ? cached_->report().cache_written_bytes
                 : job_->report.cache_written_bytes + written_bytes_;
}

// Call it while `error` is being handled.
void CpuLoad::fall_back(const Error& error) {
  const bool is_cache_fault =
      error.code() == ErrorCode::kCacheUnavailable || error.code() == ErrorCode::kMappingFailed;
  if (job_->options.weights != WeightsMode::kAuto || !is_cache_fault) throw;
  // The unpacked model that runs meanwhile is as good as a mapped one.
  if (!is_alone_ && !is_slow_unpacked()) throw;
  report_.cache_written_bytes = written_bytes();
  cached_.reset();
  choose_uncached(" instead of cached", std::string(". ") + error.what());
  if (weights_ == WeightsMode::kMapped) {
    report_.notes.emplace_back(
        "Mapped weights can make a run take twice as long, and each load optimizes the model.");
  }
}

void CpuLoad::choose_uncached(const std::string& instead, const std::string& reason) {
  weights_ = is_slow_unpacked() ? WeightsMode::kHeap : WeightsMode::kMapped;
  if (weights_ == WeightsMode::kMapped) {
    report_.notes.push_back("The weights are mapped" + instead + reason);
    return;
  }
  report_.notes.push_back("The weights are packed on the heap" + instead + reason);
  report_.notes.push_back("That takes about " + format_bytes(job_->model->sizes().packable) +
                          " of private memory. " + kQuantizedAreSlow);
}

bool CpuLoad::can_pack_later() const {
  // Two sessions would write two traces, and each would have its own copy of what is not mapped.
  if (!job_->options.profile_prefix.empty() || job_->model->is_copied_by_runtime()) return false;
  if (job_->model->sizes().packable < kSmallestWorthCaching) return false;
  return cached_ ? cached_->may_pack() : weights_ == WeightsMode::kHeap;
}

std::function<LoadedModel()> CpuLoad::unpacked_maker() {
  is_alone_ = false;
  const std::shared_ptr<PreparedModel> graph = cached_ ? cached_->graph() : job_->model;
  // The caller may free its buffer once the load returns.
  if (!graph->lends_memory() && !job_->model->lends_memory()) job_->model->release_memory();
  return [job = job_, graph, report = cached_ ? cached_->report() : report_,
          entry = cached_ ? cached_->entry() : nullptr] {
    LoadOptions options = job->options;
    if (is_slow_to_plan(*graph)) {
      // This mode makes no such plan. It costs each run a little, but only until the takeover.
      options.execution_mode = ExecutionMode::kParallel;
      options.inter_op_threads = 2;
    }
    SessionMaker maker(graph, options);
    maker.make_on_cpu(WeightsMode::kMapped, job->signature);
    job->check(maker.session());
    LoadedModel model = maker.finish(report);
    model.dependencies.push_back(entry);
    return model;
  };
}

LoadedModel CpuLoad::finish(const LoadOptions& options) {
  try {
    if (cached_) return cached_->pack(options, is_alone_);
  } catch (const Error& error) {
    Cancellation::check(options.cancellation.get());
    fall_back(error);
  }
  SessionMaker maker(job_->model, options);
  if (is_alone_) maker.watch_mappings();
  maker.make_on_cpu(weights_, job_->signature);
  job_->check(maker.session());
  return maker.finish(report_);
}

}  // namespace sdkgen_core
