#pragma once

#include <memory>

#include "../cache/entry_writer.h"
#include "../cache/file_list.h"
#include "load_job.h"

// The model as ONNX Runtime optimized it, kept in the cache so that later loads skip that work. It
// is an ONNX file with external weights. Those that the optimizer made are in one more file of the
// entry. The others stay in the model's own files, which it names by number, as they may move.
namespace sdkgen_core {

// Optimizes the job's model and stores the result. The list is empty if ONNX Runtime cannot save
// it, which includes a model that it cannot load.
FileList store_optimized_graph(const LoadJob& job, EntryWriter& writer);

// Null for an empty list. `report` gets what had to be copied.
std::shared_ptr<PreparedModel> open_optimized_graph(const LoadJob& job, const CacheEntry& entry,
                                                    const FileList& files, LoadReport& report);

}  // namespace sdkgen_core
