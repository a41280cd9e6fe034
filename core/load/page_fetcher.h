#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "../base/process_maps.h"
#include "loaded_model.h"

namespace sdkgen_core {

// A first run spends up to half of its time waiting for the system to provide pages, of weights
// and of new tensors. This lets an idle thread ask for them ahead of the run.
class PageFetcher {
 public:
  explicit PageFetcher(std::shared_ptr<const LoadedModel> model);

  // Takes well under a millisecond, unless it reads from disk. False if nothing is left for now.
  bool fetch_some();

 private:
  std::shared_ptr<const LoadedModel> model_;
  std::deque<AddressRange> weights_;
};

}  // namespace sdkgen_core
