#include "optimized_graph.h"

#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "../base/content_hash.h"
#include "../base/heap.h"
#include "../base/repeater.h"
#include "../onnx/graph_edits.h"
#include "../onnx/streamlining.h"
#include "../runtime/session_options.h"
#include "graph_relocation.h"
#include "session_maker.h"

namespace sdkgen_core {
namespace {

constexpr const char* kGraphPrefix = "graph-";
// A protobuf ends at 2 GiB, and the optimizer may turn a byte of a weight into four.
constexpr std::uint64_t kSafeToSaveInline = 512U << 20U;
constexpr std::chrono::milliseconds kTrimInterval(5);

// ONNX Runtime saves in one of two ways. Inline, it leaves the untouched weights where they are,
// but holds a second copy of all the others in memory. With a data file, it writes every weight.
enum class Saving : std::uint8_t { kInline, kWithDataFile };

std::string name_of(const PartialFile& file) {
  return file.path().substr(file.path().rfind('/') + 1);
}

struct Inputs {
  std::set<std::string> names;
  // The SDK by itself refuses every shape that the session would.
  bool are_shapes_checked = false;
};

Inputs optimize(const LoadJob& job, const PartialFile& graph, const PartialFile* data) {
  LoadOptions options = job.options;
  options.intra_op_threads = 1;
  options.execution_mode = ExecutionMode::kSequential;
  options.arena = false;
  options.memory_pattern = false;
  options.profile_prefix.clear();
  // It warns that the graph suits only this processor, which the entry's key takes care of.
  if (options.log_severity == LogSeverity::kWarning) options.log_severity = LogSeverity::kError;

  SessionMaker maker(job.model, options);
  OrtSessionOptions* session = maker.session_options();
  set_config(session, kDisablePackingKey, "1");
  set_config(session, "session.save_model_format", "ONNX");
  check(ort().SetOptimizedModelFilePath(session, graph.path().c_str()));
  if (data != nullptr) {
    set_config(session, "session.optimized_model_external_initializers_file_name",
               name_of(*data).c_str());
  }
  // The optimizer frees a temporary beside each weight that it makes, and those add up.
  std::optional<Repeater> trimmer;
  if (job.model->sizes().rewritten > 0) trimmer.emplace(kTrimInterval, trim_holes_in_heap);
  // Unlike kMapped, it leaves every optimizer on.
  maker.make(WeightsMode::kHeap);
  job.check(maker.session());
  Inputs inputs{{}, job.signature.checks_all_shapes_of(maker.session())};
  const Signature signature = Signature::of(maker.session());
  for (const Port& port : signature.inputs()) inputs.names.insert(port.name);
  return inputs;
}

// Loop and Scan shape their outputs by what was inferred, and a custom operator may do anything.
bool may_need_shapes(const RelocatedGraph& graph, const LoadOptions& options) {
  return graph.has_loops || !options.custom_op_libraries.empty() ||
         !options.custom_op_functions.empty();
}

// Sets `is_loadable` once ONNX Runtime has made a session.
FileList store(const LoadJob& job, EntryWriter& writer, Saving saving, bool& is_loadable) {
  const CacheEntry& entry = *writer.entry();
  const WeightSizes& sizes = job.model->sizes();
  const bool has_data_file = saving == Saving::kWithDataFile;
  writer.require_free_space(sizes.rewritten + (has_data_file ? sizes.total : 0));
  const PartialFile graph(entry.path());
  std::optional<PartialFile> data;
  if (has_data_file) data.emplace(entry.path());
  const auto end_saving = [&] {
    writer.add_unkept(graph.file().status().size + (data ? data->file().status().size : 0));
    trim_heap();
    // ONNX Runtime does not say that the disk is full, which is no fault of this model.
    writer.require_free_space(ModelFile::kSmallSize);
  };
  Inputs inputs;
  try {
    inputs = optimize(job, graph, data ? &*data : nullptr);
  } catch (const Error&) {
    end_saving();
    throw;
  }
  end_saving();
  is_loadable = true;

  LoadReport unused;
  const LoadContext context{job.options, job.cache, unused, job.signature.model_name()};
  const auto open = [&](const PartialFile& file) {
    return std::make_unique<ModelFile>(Content{LocationContent{file.path()}, "", ""}, "", context);
  };
  const auto saved_graph = open(graph);
  const auto saved_data = data && status_of(data->path()) ? open(*data) : nullptr;
  RelocatedGraph relocated =
      relocate_weights({*saved_graph, saved_data.get(), data ? name_of(*data) : ""}, *job.model,
                       writer, job.options);
  job.model->require_unchanged();

  // With a data file, ONNX Runtime saves a subgraph's initializers twice, and then refuses that.
  if (has_data_file) relocated.bytes = without_repeated_initializers(relocated.bytes);
  // Before IR version 4 every initializer is an input, which stays when the optimizer drops it.
  relocated.bytes = without_stray_inputs(relocated.bytes, inputs.names);
  // The shapes have served the optimizer, and the SDK checks each run's inputs by its signature.
  // Inferring and comparing them again would be up to half of the time that a graph takes to load.
  if (inputs.are_shapes_checked && !may_need_shapes(relocated, job.options)) {
    relocated.bytes = streamlined(without_declared_shapes(relocated.bytes));
  }

  FileList files;
  if (!relocated.weights_name.empty()) files.seal(entry, relocated.weights_name);
  const std::string graph_name = kGraphPrefix + ContentHash::of(relocated.bytes);
  writer.store(graph_name, relocated.bytes);
  files.seal(entry, graph_name);
  return files;
}

}  // namespace

FileList store_optimized_graph(const LoadJob& job, EntryWriter& writer) {
  const WeightSizes& sizes = job.model->sizes();
  // Borrowed weights have no file to stay in, so ONNX Runtime saves them as if it had made them.
  const bool is_mostly_rewritten = job.model->lends_memory() || sizes.rewritten > sizes.total / 2;
  std::array<Saving, 2> ways{Saving::kInline, Saving::kWithDataFile};
  if (is_mostly_rewritten) std::swap(ways[0], ways[1]);
  for (const Saving saving : ways) {
    bool is_loadable = false;
    try {
      return store(job, writer, saving, is_loadable);
    } catch (const Error& error) {
      Cancellation::check(job.options.cancellation.get());
      job.model->require_unchanged();
      const ErrorCode code = error.code();
      const bool is_lasting = (code == ErrorCode::kLoadFailed || code == ErrorCode::kNotAModel) &&
                              std::strstr(error.what(), "bad_alloc") == nullptr;
      if (!is_lasting) throw;
      // A data file fails for subgraphs on ONNX Runtime 1.22, and inline fails only past the limit.
      if (saving == Saving::kInline && !is_loadable && sizes.total <= kSafeToSaveInline) break;
    }
  }
  return {};
}

std::shared_ptr<PreparedModel> open_optimized_graph(const LoadJob& job, const CacheEntry& entry,
                                                    const FileList& files, LoadReport& report) {
  const auto name = files.sealed(kGraphPrefix);
  if (!name) return nullptr;
  return std::make_shared<PreparedModel>(
      entry.path_of(*name), *job.model,
      LoadContext{job.options, job.cache, report, job.signature.model_name()});
}

}  // namespace sdkgen_core
