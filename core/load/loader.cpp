#include "loader.h"

#include <chrono>
#include <cstring>
#include <utility>

#include "../base/heap.h"
#include "../base/progress.h"
#include "../runtime/tiny_session.h"
#include "cpu_load.h"
#include "load_job.h"
#include "provider_load.h"

// Only an SDK that takes text has this folder.
#if __has_include("text/table_file.h")
#include "text/table_file.h"
#endif
// And only one with a model store has this.
#if __has_include("../source/store/stored_source.h")
#include "../source/store/stored_source.h"
#endif

namespace sdkgen_core {
namespace {

// A Java buffer must be let go on a thread of the VM, so the packing must not be its last owner.
LoadedModel holding_files(const LoadJob& job, LoadedModel model) {
  const auto files = job.model->dependencies();
  model.dependencies.insert(model.dependencies.end(), files.begin(), files.end());
  return model;
}

void pack_in_background(const std::shared_ptr<LoadJob>& job, const std::shared_ptr<CpuLoad>& load,
                        ModelInUse& result) {
  const auto make_unpacked = load->unpacked_maker();
  LoadOptions options = job->options;
  options.on_progress = [load, &result](const auto&...) {
    result.set_written_bytes(load->written_bytes());
    result.yield_to_first_run();
  };
  const auto packing = [job, load, options,
                        &result](const std::shared_ptr<Cancellation>& stop) mutable {
    options.cancellation = stop;
    try {
      return holding_files(*job, load->finish(options));
    } catch (...) {
      result.set_written_bytes(load->written_bytes());
      throw;
    }
  };
  // Two sessions that are made at once slow each other, so the one that runs first goes first.
  const bool runs_wait = job->model->sizes().is_slow_unpacked();
  if (runs_wait) result.start_packing(packing, runs_wait);
  try {
    result.offer(holding_files(*job, make_unpacked()));
  } catch (const Error& error) {
    // Some operators need their weights packed, and the packing finds out what else is wrong.
    if (error.code() != ErrorCode::kLoadFailed) throw;
  }
  if (!runs_wait) result.start_packing(packing, runs_wait);
  result.require_model(job->options.cancellation.get());
}

void load(const std::shared_ptr<LoadJob>& job, ModelInUse& result) {
  if (auto model = load_with_providers(*job)) {
    result.offer(holding_files(*job, std::move(*model)));
    return;
  }
  const auto on_cpu = std::make_shared<CpuLoad>(job);
  if (job->options.pack_in_background && on_cpu->can_pack_later()) {
    pack_in_background(job, on_cpu, result);
  } else {
    result.offer(holding_files(*job, on_cpu->finish(job->options)));
  }
}

[[noreturn]] void explain(const PreparedModel& model, const Error& error) {
  if (error.code() == ErrorCode::kLoadFailed || error.code() == ErrorCode::kWrongModel) {
    model.discard_copies();
  }
  if (!model.is_onnx() && std::strstr(error.what(), "verification failed") != nullptr) {
    throw Error(
        ErrorCode::kNotAModel,
        model.label() + " is in the .ort format, but cut short or damaged. Download it again.");
  }
  throw Error(error);
}

}  // namespace

std::shared_ptr<ModelInUse> load_model(
    Source source, const Signature& signature, const LoadOptions& options,
    [[maybe_unused]] std::shared_ptr<ModelFile>& tokenizer_table) {
  const auto start = std::chrono::steady_clock::now();
  Cancellation::check(options.cancellation.get());
  runtime();
  [[maybe_unused]] const auto kernel_tables = start_building_kernel_tables();
  auto result = std::make_shared<ModelInUse>();
#if __has_include("../source/store/stored_source.h")
  open_if_stored(source, options);
#endif
  [[maybe_unused]] const OpenByName open_by_name = source.open_weights;
  auto job = std::make_shared<LoadJob>(std::move(source), signature, options);
#if __has_include("text/table_file.h")
  tokenizer_table = open_table(*job, open_by_name);
#endif
  const std::uint64_t total = job->model->sizes().packable;
  advance(options, LoadStage::kPreparing, 0, total);
  try {
    load(job, *result);
  } catch (const Error& error) {
    result.reset();
    Cancellation::check(options.cancellation.get());
    job->model->require_unchanged();
    explain(*job->model, error);
  }
  job.reset();
  // A load that copies or stores weights also frees a lot, which the C library would keep.
  const LoadReport report = result->report();
  if (report.copied_bytes + report.cache_written_bytes > ModelFile::kSmallSize) trim_heap();
  advance(options, LoadStage::kDone, total, total);
  result->set_load_milliseconds(
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  return result;
}

}  // namespace sdkgen_core
