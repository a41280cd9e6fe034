#pragma once

#include <string>

#include "../cache/entry_writer.h"
#include "prepared_model.h"

namespace sdkgen_core {

// What ONNX Runtime has saved.
struct SavedGraph {
  const ModelFile& graph;
  // Null if there is none.
  const ModelFile* data;
  // The data file as the graph names it.
  std::string data_name;
};

struct RelocatedGraph {
  std::string bytes;
  // The entry's file with the weights that the optimizer made. Empty if it made none.
  std::string weights_name;
  bool has_loops = false;
};

// Points each of the graph's weights at the original's, if that is unchanged. It copies the others
// into the entry, aligned. Throws kLoadFailed if the graph names a file that is neither.
RelocatedGraph relocate_weights(const SavedGraph& saved, const PreparedModel& original,
                                EntryWriter& writer, const LoadOptions& options);

}  // namespace sdkgen_core
