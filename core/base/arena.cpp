#include "arena.h"

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

namespace sdkgen_core {
namespace {

// Pages go back in chunks of this size, which is a multiple of every system's page size.
constexpr std::size_t kChunk = 64U << 10U;
// A region costs only addresses until it is used.
constexpr std::size_t kSmallestRegion = 32U << 20U;
constexpr std::uint64_t kRunsToKeep = 32;
constexpr std::uint64_t kRunsBetweenSweeps = 16;
constexpr std::size_t kPopulatedAhead = 4U << 20U;

std::size_t chunks_in(std::size_t size) { return (size + kChunk - 1) / kChunk; }

}  // namespace

bool Arena::Region::is_free() const {
  return !holes.empty() && holes.begin()->first == 0 && holes.begin()->second == pages->size();
}

// The lowest range that fits, which keeps the pages in use together as shapes grow.
void* Arena::Region::take(std::size_t size) {
  const auto fits = [&](const auto& hole) { return hole.second - hole.first >= size; };
  const auto found = std::find_if(holes.begin(), holes.end(), fits);
  if (found == holes.end()) return nullptr;
  auto hole = holes.extract(found);
  const std::size_t begin = std::exchange(hole.key(), hole.key() + size);
  if (hole.key() < hole.mapped()) holes.insert(std::move(hole));
  reached = std::max(reached, begin + size);
  return pages->data() + begin;
}

// Returns the range after it is joined with its neighbours.
std::pair<std::size_t, std::size_t> Arena::Region::add_hole(std::size_t begin, std::size_t end) {
  auto next = holes.lower_bound(begin);
  if (next != holes.end() && next->first == end) {
    end = next->second;
    next = holes.erase(next);
  }
  if (next != holes.begin() && std::prev(next)->second == begin) begin = std::prev(next)->first;
  holes[begin] = end;
  return {begin, end};
}

void Arena::Region::mark_as_freed(std::size_t begin, std::size_t end, std::uint64_t run) {
  std::fill(freed_in.data() + (begin / kChunk), freed_in.data() + chunks_in(end), run);
}

// Discards those whole chunks of a free range that were last freed in `latest_run` or before.
void Arena::Region::give_back(std::size_t begin, std::size_t end, std::uint64_t latest_run) {
  for (std::size_t chunk = chunks_in(begin); chunk < end / kChunk; ++chunk) {
    const std::size_t first = chunk;
    while (chunk < end / kChunk && freed_in[chunk] != 0 && freed_in[chunk] <= latest_run) {
      freed_in[chunk++] = 0;
    }
    if (chunk > first) pages->discard(first * kChunk, (chunk - first) * kChunk);
  }
}

Arena::SizeClass& Arena::class_of(std::size_t size) {
  std::size_t index = 0;
  for (; size >= 8; size >>= 1U) index += 4;
  SizeClass& found = classes_[index + size];
  if (const std::uint64_t run = run_; std::exchange(found.run, run) != run) {
    found.count_before = found.count;
  }
  return found;
}

void* Arena::allocate(std::size_t size) noexcept {
  const std::scoped_lock lock(mutex_);
  SizeClass& similar = class_of(size);
  // Outputs between a run's other tensors would leave gaps, so they are kept apart. A block counts
  // as an output if one of its size, or a little less, has outlasted an earlier run.
  const bool is_lasting = similar.count_before > 0 || class_of(size - (size / 8)).count_before > 0;
  void* address = nullptr;
  for (auto region = regions_.begin(); address == nullptr && region != regions_.end(); ++region) {
    if (region->is_for_lasting == is_lasting) address = region->take(size);
  }
  try {
    if (address == nullptr) address = allocate_in_new_region(size, is_lasting);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  if (address != nullptr) ++similar.count;
  return address;
}

void* Arena::allocate_in_new_region(std::size_t size, bool is_lasting) {
  // The empty regions were too small for this block, so the new one replaces them.
  regions_.remove_if([&](const Region& region) {
    return region.is_for_lasting == is_lasting && region.is_free();
  });
  Mapping pages;
  // With room for a tensor that grows from run to run, if the system has the addresses.
  for (const std::size_t wanted : {std::max(kSmallestRegion, size + (size / 2)), size}) {
    if (pages.empty()) pages = Mapping::anonymous(chunks_in(wanted) * kChunk);
  }
  if (pages.empty()) return nullptr;
  Region region;
  region.pages = std::make_shared<Mapping>(std::move(pages));
  region.is_for_lasting = is_lasting;
  region.holes[0] = region.pages->size();
  region.freed_in.resize(chunks_in(region.pages->size()));
  return regions_.emplace_back(std::move(region)).take(size);
}

void Arena::release(void* address, std::size_t size) noexcept {
  const std::scoped_lock lock(mutex_);
  --class_of(size).count;
  const auto offset_in = [&](const Region& region) {
    return reinterpret_cast<std::uintptr_t>(address) -
           reinterpret_cast<std::uintptr_t>(region.pages->data());
  };
  const auto region = std::find_if(regions_.begin(), regions_.end(), [&](const Region& each) {
    return offset_in(each) < each.pages->size();
  });
  const std::size_t begin = offset_in(*region);
  region->mark_as_freed(begin, begin + size, run_);
  try {
    const auto [from, to] = region->add_hole(begin, begin + size);
    if (is_keeping_) return;
    region->give_back(from, to, UINT64_MAX);
    if (region->is_free()) regions_.erase(region);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the range stays unused.
  }
}

bool Arena::populate_ahead() {
  std::unique_lock lock(mutex_);
  const auto is_behind = [](const Region& region) {
    return region.populated < std::min(region.reached + kPopulatedAhead, region.pages->size());
  };
  auto region = std::find_if(regions_.begin(), regions_.end(), is_behind);
  if (!is_keeping_ || region == regions_.end()) return false;
  const std::shared_ptr<const Mapping> pages = region->pages;
  // One chunk, because no thread can map or unmap anything meanwhile.
  const std::size_t begin = std::exchange(region->populated, region->populated + kChunk);
  lock.unlock();
  const bool is_populated = pages->populate(begin, kChunk);
  lock.lock();
  const auto is_same = [&](const Region& each) { return each.pages == pages; };
  region = std::find_if(regions_.begin(), regions_.end(), is_same);
  // Whatever stays unused goes back as freed pages do.
  if (region != regions_.end()) region->mark_as_freed(begin, begin + kChunk, run_);
  return is_populated;
}

void Arena::end_run() {
  const std::uint64_t run = ++run_;
  if (run > kRunsToKeep && run % kRunsBetweenSweeps == 0) give_back(run - kRunsToKeep);
}

void Arena::trim() { give_back(UINT64_MAX); }

void Arena::stop_keeping() {
  {
    const std::scoped_lock lock(mutex_);
    is_keeping_ = false;
  }
  trim();
}

void Arena::give_back(std::uint64_t latest_run) {
  const std::scoped_lock lock(mutex_);
  for (Region& region : regions_) {
    for (const auto& [begin, end] : region.holes) region.give_back(begin, end, latest_run);
  }
  regions_.remove_if([](const Region& region) {
    const auto is_absent = [](std::uint64_t run) { return run == 0; };
    return region.is_free() &&
           std::all_of(region.freed_in.begin(), region.freed_in.end(), is_absent);
  });
}

}  // namespace sdkgen_core
