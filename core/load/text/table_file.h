#pragma once

#include <memory>

#include "../load_job.h"

namespace sdkgen_core {

// The tokenizer's table that the job's signature names, or null if it names none.
std::shared_ptr<ModelFile> open_table(LoadJob& job, const OpenByName& open_by_name);

}  // namespace sdkgen_core
