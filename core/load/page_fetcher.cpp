#include "page_fetcher.h"

#include <algorithm>
#include <utility>

#include "../base/posix_file.h"

namespace sdkgen_core {
namespace {

// No thread can map or unmap anything during a step, so longer ones would hold up the run's malloc.
constexpr std::uint64_t kStep = 64U << 10U;

}  // namespace

PageFetcher::PageFetcher(std::shared_ptr<const LoadedModel> model)
    : model_(std::move(model)), weights_(addresses_of(model_->read_by_runs)) {}

bool PageFetcher::fetch_some() {
  if (model_->memory->populate_ahead()) return true;
  if (weights_.empty()) return false;
  AddressRange& next = weights_.front();
  const std::uint64_t size = std::min(next.size, kStep);
  const bool is_fetched = populate_to_read(next.address, size);
  next = {next.address + size, next.size - size};
  if (!is_fetched || next.size == 0) weights_.pop_front();
  return true;
}

}  // namespace sdkgen_core
