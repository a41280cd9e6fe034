#pragma once

#include <cstdint>
#include <vector>

#include "../source/model_file.h"

namespace sdkgen_core {

// The room that a weight takes in a file of aligned weights.
std::uint64_t aligned_size(std::uint64_t size);

struct FilePart {
  const ModelFile* file;
  std::uint64_t offset;
  std::uint64_t size;
};

// A file of the cache that holds the parts one after the other, each in its `aligned_size`. It is
// made unless an earlier load has left it, and the context's report says which.
std::shared_ptr<ModelFile> aligned_copy_of(const std::vector<FilePart>& parts, const Origin& origin,
                                           const LoadContext& context);

}  // namespace sdkgen_core
