#include "optimized_graph.h"

#include "../base/content_hash.h"
#include "../base/text.h"

namespace sdkgen_core {
namespace {

// More than this is weights that the optimizer made, which every load would read into memory.
constexpr std::uint64_t kLargestGrowth = 512U << 10U;

// Nothing for a file that is much larger than the skeleton.
std::string graph_in(const File& file, std::string_view skeleton) {
  const std::uint64_t size = file.status().size;
  std::string graph(size <= skeleton.size() + kLargestGrowth ? static_cast<std::size_t>(size) : 0,
                    '\0');
  graph.resize(file.read_at(0, graph.data(), graph.size()));
  return graph;
}

}  // namespace

// The file is named after the skeleton and then after its own content.
OptimizedGraph::OptimizedGraph(const CacheEntry& entry, std::string_view skeleton)
    : folder_(entry.path()),
      skeleton_(skeleton),
      file_name_("graph-" + ContentHash::of(skeleton) + "-") {
  for (const std::string& name : entry.names()) {
    const File file = starts_with(name, file_name_) ? File::open(folder_ + "/" + name) : File();
    if (!file.is_open()) continue;
    std::string graph = graph_in(file, skeleton);
    if (name == file_name_ + ContentHash::of(graph)) {
      file_name_ = name;
      stored_ = std::move(graph);
      return;
    }
  }
}

std::string_view OptimizedGraph::prepare(OrtSessionOptions* options) {
  if (!stored_) {
    check(ort().SetOptimizedModelFilePath(options, saving_.emplace(folder_).path().c_str()));
    return skeleton_;
  }
  if (stored_->empty()) return skeleton_;
  check(ort().SetSessionGraphOptimizationLevel(options, ORT_DISABLE_ALL));
  return *stored_;
}

std::uint64_t OptimizedGraph::keep() {
  if (!saving_) return 0;
  const std::string graph = graph_in(saving_->file(), skeleton_);
  if (graph.empty()) saving_.emplace(folder_);
  file_name_ += ContentHash::of(graph);
  saving_->publish(folder_ + "/" + file_name_);
  return graph.size();
}

}  // namespace sdkgen_core
