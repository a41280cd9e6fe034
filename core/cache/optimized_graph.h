#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "../runtime/runtime.h"
#include "cache.h"

namespace sdkgen_core {

// A skeleton as ONNX Runtime optimized it, kept in the cache so that later loads skip that work.
// Its weights still point into the model's own files.
class OptimizedGraph {
 public:
  // Reads the one that an earlier load made from this skeleton, unless it is damaged.
  OptimizedGraph(const CacheEntry& entry, std::string_view skeleton);

  // Sets the options to load the stored graph or to save one, and returns what to load.
  std::string_view prepare(OrtSessionOptions* options);
  // Keeps what ONNX Runtime saved, if anything. Returns the bytes written.
  std::uint64_t keep();

  const std::string& file_name() const { return file_name_; }

 private:
  std::string folder_;
  std::string_view skeleton_;
  std::string file_name_;
  // Empty if an earlier load found the graph not worth keeping.
  std::optional<std::string> stored_;
  std::optional<PartialFile> saving_;
};

}  // namespace sdkgen_core
