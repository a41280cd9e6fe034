#include "model_in_use.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <shared_mutex>
#include <utility>

#include "../base/heap.h"
#include "../base/posix_file.h"
#include "page_fetcher.h"

namespace sdkgen_core {
namespace {

// How often the first run's new tensors are looked for.
constexpr std::chrono::microseconds kFetchInterval(500);

// ONNX Runtime's globals are destroyed when the process exits, so no packing may run by then.
struct Exit {
  Cancellation begun;
  std::shared_mutex packing;
};

Exit& process_exit() {
  static auto* const instance = new Exit;
  return *instance;
}

void stop_all_packing() {
  process_exit().begun.cancel();
  const std::scoped_lock none_left(process_exit().packing);
}

}  // namespace

ModelInUse::~ModelInUse() {
  stop_->cancel();
  if (packer_.joinable()) packer_.join();
  model_.reset();
  trim_heap();
}

void ModelInUse::start_packing(Packing packing, bool runs_wait) {
  runs_wait_ = runs_wait;
  is_packing_ = true;
  packer_ = std::thread(&ModelInUse::pack, this, std::move(packing));
}

void ModelInUse::pack(Packing packing) noexcept {
  const std::shared_lock before_exit(process_exit().packing);
  std::shared_ptr<const LoadedModel> other;
  std::exception_ptr failure;
  try {
    const Cancellation::Watch watch(&process_exit().begun, [this] { stop_->cancel(); });
    // An app often runs a model as soon as it has it, and the packing needs these pages too.
    if (!runs_wait_) fetch_for_first_run();
    other = std::make_shared<LoadedModel>(packing(stop_));
  } catch (...) {
    failure = std::current_exception();
  }
  packing = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    if (other) model_.swap(other);
    failure_ = std::move(failure);
    is_packing_ = false;
  }
  changed_.notify_all();
  // Freeing the other model would slow a run that has waited.
  if (first_run_ == FirstRun::kGoingOn) fetch_for_first_run();
  other.reset();
  trim_heap();
}

void ModelInUse::offer(LoadedModel model) {
  const auto offered = std::make_shared<LoadedModel>(std::move(model));
  const std::scoped_lock lock(mutex_);
  if (!model_) model_ = offered;
}

void ModelInUse::require_model(Cancellation* cancellation) {
  // Handlers run in reverse order, and by now ONNX Runtime has made its globals.
  [[maybe_unused]] static const int registered = std::atexit(stop_all_packing);
  if (current()) return;
  wait_for_packing(cancellation);
  if (!model_) std::rethrow_exception(failure_);
}

void ModelInUse::wait_for_packing(Cancellation* cancellation) const {
  wait_until([this] { return !is_packing_; }, cancellation);
}

void ModelInUse::wait_until(const std::function<bool()>& is_done,
                            Cancellation* cancellation) const {
  const Cancellation::Watch watch(cancellation, [this] {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  });
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] {
      return is_done() || (cancellation != nullptr && cancellation->is_cancelled());
    });
  }
  Cancellation::check(cancellation);
}

void ModelInUse::set_written_bytes(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  written_bytes_ = bytes;
}

void ModelInUse::yield_to_first_run() const {
  if (runs_wait_) return;
  if (first_run_ == FirstRun::kGoingOn) fetch_for_first_run();
  wait_until([this] { return first_run_ != FirstRun::kGoingOn; }, stop_.get());
}

// Lasts until the run's end if that has begun by the time the weights are there.
void ModelInUse::fetch_for_first_run() const noexcept {
  try {
    const std::shared_ptr<const LoadedModel> model = current();
    if (!model || !can_populate()) return;
    PageFetcher fetcher(model);
    while (first_run_ != FirstRun::kOver && !stop_->is_cancelled() &&
           !process_exit().begun.is_cancelled()) {
      if (fetcher.fetch_some()) continue;
      std::unique_lock lock(mutex_);
      if (first_run_ != FirstRun::kGoingOn) return;
      changed_.wait_for(lock, kFetchInterval);
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): the run fetches its pages by itself.
  }
}

std::shared_ptr<const LoadedModel> ModelInUse::for_run(Cancellation* cancellation) const {
  if (!is_packing_) return model_;
  const std::shared_ptr<const void> first_run = begin_first_run();
  if (runs_wait_) wait_for_packing(cancellation);
  const std::shared_ptr<const LoadedModel> model = current();
  return {model.get(), [first_run, model](const LoadedModel*) {}};
}

// The run is over when the result is destroyed. Null if another one was the first.
std::shared_ptr<const void> ModelInUse::begin_first_run() const {
  {
    const std::scoped_lock lock(mutex_);
    if (first_run_ != FirstRun::kToCome) return nullptr;
    first_run_ = FirstRun::kGoingOn;
  }
  return {this, [this](const void*) {
            const std::scoped_lock lock(mutex_);
            first_run_ = FirstRun::kOver;
            changed_.notify_all();
          }};
}

std::shared_ptr<const LoadedModel> ModelInUse::current() const {
  const std::scoped_lock lock(mutex_);
  return model_;
}

LoadReport ModelInUse::report() const {
  const std::scoped_lock lock(mutex_);
  LoadReport result = model_->report;
  result.load_milliseconds = load_milliseconds_;
  result.is_packing = is_packing_;
  result.cache_written_bytes = std::max(result.cache_written_bytes, written_bytes_);
  try {
    if (failure_) std::rethrow_exception(failure_);
  } catch (...) {
    result.notes.push_back(std::string("The weights stay mapped, which makes runs slower, ") +
                           "because packing them failed. " + current_error().what());
  }
  return result;
}

}  // namespace sdkgen_core
