#include "cached_load.h"

#include <utility>

#include "../base/folders.h"
#include "../cache/packed_weights.h"
#include "optimized_graph.h"
#include "session_maker.h"

namespace sdkgen_core {
namespace {

constexpr const char* kGraphListName = "graph.list";
// The cache is a convenience, so it never takes the last of the user's disk.
constexpr std::uint64_t kDiskLeftFree = 256U << 20U;

EntryWriter::Limits limits_of(const LoadJob& job) {
  return {job.model->sizes().packable,
          job.options.weights == WeightsMode::kAuto ? kDiskLeftFree : 0};
}

}  // namespace

CachedLoad::CachedLoad(const LoadJob& job, std::uint64_t& written_bytes)
    : job_(job),
      report_(job.report),
      writer_(job.cache, job.origin(), job.cache_key(), limits_of(job), written_bytes),
      graph_files_(job.model->is_onnx() ? FileList::read(*entry(), kGraphListName) : FileList()),
      packed_files_(FileList::read(*entry(), PackedWeights::kListName)) {
  try {
    find_graph();
  } catch (...) {
    if (!packed_files_) writer_.discard();
    throw;
  }
}

void CachedLoad::find_graph() {
  if (!packed_files_) {
    // Before any work, it fails if the app has an allocator of its own.
    const ModelMemory none(false);
    AllocationScope(none).begin_load(nullptr, job_.options.cancellation.get());
  }
  if (!packed_files_ || job_.model->sizes().packable > job_.cache.budget_bytes()) writer_.begin();
  if (graph_files_) {
    for (const std::string& name : graph_files_->names()) {
      writer_.keep(size_of_tree(entry()->path_of(name)));
    }
  } else {
    writer_.begin();
    graph_files_ = store_optimized_graph(job_, writer_);
    writer_.store(kGraphListName, graph_files_->text());
    is_graph_new_ = true;
  }
  graph_bytes_ = writer_.kept_bytes();
  try {
    LoadReport copies;
    optimized_ = open_optimized_graph(job_, *entry(), *graph_files_, copies);
    report_.copied_bytes += copies.copied_bytes;
    report_.cache_written_bytes += copies.cache_written_bytes;
  } catch (const Error&) {
    Cancellation::check(job_.options.cancellation.get());
    job_.model->require_unchanged();
  }
}

LoadReport CachedLoad::report() const {
  LoadReport result = report_;
  result.cache_written_bytes += writer_.written_bytes();
  return result;
}

LoadedModel CachedLoad::pack(const LoadOptions& options, bool is_alone) {
  try {
    LoadedModel model = pack_some_graph(options, is_alone);
    writer_.finish(names_);
    model.dependencies.push_back(entry());
    model.report.cache_written_bytes = report().cache_written_bytes;
    return model;
  } catch (...) {
    const bool is_cancelled = options.cancellation && options.cancellation->is_cancelled();
    if (packed_files_ || (is_cancelled && !is_alone)) {
      writer_.finish(entry()->names());
    } else {
      // The unpacked model goes on using the entry, but none of what was packed.
      if (!is_alone) entry()->keep_only(graph_names());
      writer_.discard();
    }
    throw;
  }
}

std::set<std::string> CachedLoad::graph_names() const {
  std::set<std::string> names{kGraphListName};
  if (optimized_ && graph_files_) names.merge(graph_files_->names());
  return names;
}

// A model that loads must not fail because its optimized graph cannot be read back.
LoadedModel CachedLoad::pack_some_graph(const LoadOptions& options, bool is_alone) {
  try {
    if (optimized_) return pack_graph(options, is_alone);
  } catch (const Error& error) {
    Cancellation::check(options.cancellation.get());
    job_.model->require_unchanged();
    if (error.code() != ErrorCode::kLoadFailed && error.code() != ErrorCode::kWrongModel) throw;
    optimized_.reset();
  }
  if (job_.model->is_onnx()) {
    report_.notes.emplace_back(
        "The optimized graph cannot be kept, so each load optimizes the model again.");
  }
  const bool has_unusable_graph = graph_files_ && !graph_files_->names().empty();
  if (has_unusable_graph) packed_files_.reset();
  LoadedModel model = pack_graph(options, is_alone);
  // A new graph that is unusable is recorded as such. An older one may only have lost a file, so
  // its entry is dropped, and the next load makes it again.
  if (has_unusable_graph && is_graph_new_) writer_.store(kGraphListName, FileList().text());
  if (has_unusable_graph && !is_graph_new_) entry()->discard();
  return model;
}

LoadedModel CachedLoad::pack_graph(const LoadOptions& options, bool is_alone) {
  writer_.set_kept_bytes(optimized_ ? graph_bytes_ : 0);
  SessionMaker maker(graph(), options);
  if (is_alone) maker.watch_mappings();
  if (!packed_files_) writer_.begin();
  const WeightSizes& sizes = job_.model->sizes();
  PackedWeights packed(writer_, options,
                       {graph()->sizes().packable, packed_files_, graph()->largest_buffer_read(),
                        graph()->largest_buffer_of_pointers(), sizes.packable,
                        !is_alone && sizes.is_slow_unpacked()},
                       [&] { maker.stop(); });
  try {
    try {
      maker.make_on_cpu(WeightsMode::kCached, job_.signature, &packed);
    } catch (const Error&) {
      packed.rethrow_failure();
      throw;
    }
    job_.check(maker.session());
    names_ = packed.finish();
  } catch (const PackedWeights::Stale&) {
    packed_files_.reset();
    return pack_graph(options, is_alone);
  }
  names_.merge(graph_names());
  maker.add_packed(packed);
  return maker.finish(report());
}

}  // namespace sdkgen_core
