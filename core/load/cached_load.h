#pragma once

#include <memory>
#include <optional>

#include "../cache/entry_writer.h"
#include "../cache/file_list.h"
#include "load_job.h"
#include "loaded_model.h"

namespace sdkgen_core {

// A load whose optimized graph and packed weights are in one entry of the cache. An entry that is
// left unfinished is removed.
class CachedLoad {
 public:
  // Finds the optimized graph, or makes it. `written_bytes` counts on, even if the load fails.
  CachedLoad(const LoadJob& job, std::uint64_t& written_bytes);

  // The optimized graph, or the model's own if none can be kept.
  std::shared_ptr<PreparedModel> graph() const { return optimized_ ? optimized_ : job_.model; }
  // The report so far.
  LoadReport report() const;
  const std::shared_ptr<CacheEntry>& entry() const { return writer_.entry(); }
  // False if an earlier load has found that ONNX Runtime packs nothing.
  bool may_pack() const { return !packed_files_ || !packed_files_->names().empty(); }

  // `is_alone` promises that no other session of the graph is being made. If it is not, then what
  // is done when the load is cancelled stays, so that short launches add up to a whole entry.
  LoadedModel pack(const LoadOptions& options, bool is_alone);

 private:
  void find_graph();
  std::set<std::string> graph_names() const;
  LoadedModel pack_some_graph(const LoadOptions& options, bool is_alone);
  LoadedModel pack_graph(const LoadOptions& options, bool is_alone);

  const LoadJob& job_;
  LoadReport report_;
  EntryWriter writer_;
  std::optional<FileList> graph_files_;
  std::optional<FileList> packed_files_;
  std::shared_ptr<PreparedModel> optimized_;
  std::set<std::string> names_;
  std::uint64_t graph_bytes_ = 0;
  bool is_graph_new_ = false;
};

}  // namespace sdkgen_core
