#include "packed_weights.h"

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include "../base/content_hash.h"
#include "../base/progress.h"
#include "../base/text.h"
#include "buffer_names.h"

namespace sdkgen_core {
namespace {

// Smaller buffers are not worth a file.
constexpr std::size_t kSmallestBuffer = 32U << 10U;
// Scratch is quicker than discarding, so a model may use a part of its own size for it.
constexpr std::uint64_t kLeastScratch = 6U << 20U;
constexpr std::uint64_t kMostScratch = 24U << 20U;
constexpr std::uint64_t kModelPerScratch = 10;
constexpr std::size_t kHeadSize = 256U << 10U;
// A buffer that holds pointers, as one of strings does, differs at every load. Up to this much of
// such buffers stays in memory, instead of being written each time.
constexpr std::uint64_t kMostLeftPrivate = 4U << 20U;
// Some kernels allocate a few buffers before they fill the first.
constexpr std::size_t kMostUnfilled = 4;

std::string_view bytes_of(const Mapping& pages) {
  return {reinterpret_cast<const char*>(pages.data()), pages.size()};
}

// Whether a buffer of whole pages could be one for which at most `bytes` were asked.
bool may_hold(std::size_t size, std::uint64_t bytes) {
  return size - std::min(size, 2 * page_size()) <= bytes;
}

}  // namespace

PackedWeights::PackedWeights(EntryWriter& writer, const LoadOptions& options, Plan plan,
                             std::function<void()> stop_load)
    : writer_(writer),
      options_(options),
      plan_(std::move(plan)),
      large_above_(static_cast<std::size_t>(
          std::clamp(plan_.expected_bytes / kModelPerScratch, kLeastScratch, kMostScratch))),
      stop_load_(std::move(stop_load)),
      earlier_names_(plan_.earlier ? plan_.earlier->names() : std::set<std::string>()) {}

std::size_t PackedWeights::scratch_budget() const {
  return plan_.is_awaited ? kMostScratch : large_above_;
}

bool PackedWeights::is_sealed(std::size_t size) const {
  return plan_.earlier && plan_.earlier->sealed(size_prefix(size));
}

std::string_view PackedWeights::sampled_part(const Mapping& pages) const {
  return bytes_of(pages).substr(0, is_large(pages.size()) ? kHeadSize : pages.size());
}

std::string PackedWeights::fingerprint_of(const Mapping& pages) const {
  return fingerprint(pages.size(), sampled_part(pages));
}

std::string PackedWeights::name_of(const Mapping& pages) const {
  return fingerprint_of(pages) + ContentHash::of(bytes_of(pages));
}

void* PackedWeights::allocate(std::size_t size) noexcept {
  if (failure_ || size < kSmallestBuffer) return nullptr;
  try {
    settle_filled();
    advance(options_, LoadStage::kPreparing, std::min(cached_bytes_, plan_.progress_total),
            plan_.progress_total);
    add_pending((size + page_size() - 1) / page_size() * page_size());
    return pending_.back().pages->data();
  } catch (...) {
    fail();
    return nullptr;
  }
}

void PackedWeights::fail() {
  failure_ = std::current_exception();
  pending_.clear();
  stop_load_();
}

void PackedWeights::add_pending(std::size_t size) {
  Pending& buffer = pending_.emplace_back();
  Mapping pages;
  const bool is_scratch = plan_.earlier ? size <= scratch_budget() : !is_large(size);
  if (is_scratch) {
    pages = scratch(size);
  } else if (plan_.earlier) {
    spares_.clear();
    pages = Mapping::anonymous(size);
  } else {
    writer_.require_free_space(size);
    buffer.backing.emplace(writer_.entry()->path()).reserve(size);
    pages = Mapping::of(buffer.backing->file(), 0, size, Mapping::Access::kWriteThrough);
    // ONNX Runtime fills it at once, whatever then becomes of the file.
    if (!pages.empty()) writer_.add_unkept(size);
  }
  if (pages.empty()) {
    throw Error(ErrorCode::kMappingFailed, "Cannot map " + format_bytes(size) +
                                               " for packed weights: " + last_system_error() + ".");
  }
  buffer.pages = &lend_pages(std::move(pages));
  if (!is_scratch && !may_hold(size, plan_.largest_read) && is_sealed(size)) {
    buffer.discarder.emplace(*buffer.pages, kHeadSize);
  }
}

// What will be looked at is zeroed, so that padding is the same from one load to the next. Pages
// that are already present are far cheaper than new ones, and a model has few sizes of weights.
Mapping PackedWeights::scratch(std::size_t size) {
  const auto has_size = [&](const Mapping& spare) { return spare.size() == size; };
  if (const auto spare = std::find_if(spares_.begin(), spares_.end(), has_size);
      spare != spares_.end()) {
    Mapping pages = std::move(*spare);
    spares_.erase(spare);
    zero_samples(pages.data(), size);
    if (!is_sealed(size)) std::memset(pages.data(), 0, size);
    return pages;
  }
  std::size_t total = size;
  for (const Mapping& spare : spares_) total += spare.size();
  for (; total > scratch_budget(); spares_.erase(spares_.begin())) total -= spares_.front().size();
  Mapping pages = Mapping::anonymous(size);
  if (pages.empty()) return pages;
  pages.prefer_large_pages();
  pages.populate(0, size);
  return pages;
}

void PackedWeights::release(const Mapping& pages) noexcept {
  held_names_.erase(&pages);
  const auto is_this = [&](const Pending& buffer) { return buffer.pages == &pages; };
  const auto buffer = std::find_if(pending_.begin(), pending_.end(), is_this);
  if (buffer == pending_.end()) return;
  try {
    if (buffer->backing) seen_names_.insert(name_of(pages));
    pending_.erase(buffer);
  } catch (...) {
    fail();
  }
}

void PackedWeights::settle_filled() {
  for (auto buffer = pending_.begin(); buffer != pending_.end();) {
    if (pending_.size() < kMostUnfilled && are_samples_zero(sampled_part(*buffer->pages))) {
      ++buffer;
    } else {
      settle(*buffer);
      buffer = pending_.erase(buffer);
    }
  }
}

void PackedWeights::settle(Pending& buffer) {
  const std::size_t size = buffer.pages->size();
  const File file = file_for(buffer);
  if (!file.is_open()) {
    private_bytes_ += size;
    return;
  }
  Mapping previous = buffer.pages->replace_with(file, !is_large(size));
  if (!previous.empty()) spares_.push_back(std::move(previous));
  files_.push_back({file.status().inode, 0, size});
}

// A closed file leaves the buffer in memory.
File PackedWeights::file_for(Pending& buffer) {
  const Mapping& pages = *buffer.pages;
  const bool was_discarded = buffer.discarder.has_value();
  buffer.discarder.reset();
  const std::string prefix = fingerprint_of(pages);
  const auto sealed = plan_.earlier ? plan_.earlier->sealed(prefix) : std::nullopt;
  if (File file = sealed ? open_kept(*sealed, pages.size()) : File(); file.is_open()) return file;
  if (was_discarded) throw Stale();
  for (auto name = earlier_names_.lower_bound(prefix);
       name != earlier_names_.end() && starts_with(*name, prefix); ++name) {
    seen_names_.insert(*name);
    if (File file = file_if_equal(pages, *name); file.is_open()) return file;
  }

  const std::string name = name_of(pages);
  seen_names_.insert(held_names_[&pages] = name);
  if (!buffer.backing || names_.count(name) > 0) return file_equal_to(pages, name);
  writer_.keep(pages.size());
  if (!pages.flush()) fail_to_write(writer_.entry()->path());
  buffer.backing->flush();
  count_as_cached(name, pages.size());
  return buffer.backing->publish(name);
}

File PackedWeights::file_if_equal(const Mapping& pages, const std::string& name) {
  File file = File::open(writer_.entry()->path_of(name));
  if (!file.is_open() || file.status().size != pages.size()) return {};
  const Mapping stored = Mapping::of(file, 0, pages.size(), Mapping::Access::kRead);
  if (stored.empty() || bytes_of(stored) != bytes_of(pages)) return {};
  if (count_as_cached(name, pages.size())) writer_.keep(pages.size());
  return file;
}

File PackedWeights::file_equal_to(const Mapping& pages, const std::string& name) {
  if (File file = file_if_equal(pages, name); file.is_open()) return file;
  const bool is_new = plan_.earlier && earlier_names_.count(name) == 0;
  if (is_new && private_bytes_ + pages.size() <= kMostLeftPrivate) return {};
  has_written_ = true;
  count_as_cached(name, pages.size());
  return writer_.store(name, bytes_of(pages));
}

File PackedWeights::open_kept(const std::string& name, std::uint64_t size) {
  File file = File::open(writer_.entry()->path_of(name));
  if (!file.is_open() || file.status().size != size) return {};
  if (count_as_cached(name, size)) writer_.keep(size);
  return file;
}

// False if another buffer already maps the file.
bool PackedWeights::count_as_cached(const std::string& name, std::uint64_t size) {
  const bool is_first = names_.insert(name).second;
  if (is_first) cached_bytes_ += size;
  return is_first;
}

// A later load decides by a buffer's size alone how to treat it. So for a size to be sealed, its
// samples must tell every buffer of that size from the others, and none may be a kernel's scratch
// or hold pointers.
FileList PackedWeights::list() const {
  std::set<std::string> held;
  for (const auto& [pages, name] : held_names_) {
    if (!may_hold(pages->size(), plan_.largest_of_pointers)) held.insert(name);
  }
  std::set<std::string> fingerprints;
  std::set<std::string> unsealed_sizes;
  for (const std::string& name : seen_names_) {
    const bool is_distinct = fingerprints.insert(fingerprint_in(name)).second;
    // Only a first load has seen all the buffers.
    if (!is_distinct || held.count(name) == 0 || plan_.earlier)
      unsealed_sizes.insert(size_prefix_in(name));
  }
  FileList result;
  for (const std::string& name : names_) {
    unsealed_sizes.count(size_prefix_in(name)) == 0 ? result.seal(*writer_.entry(), name)
                                                    : result.add(name);
  }
  return result;
}

void PackedWeights::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

std::set<std::string> PackedWeights::finish() {
  rethrow_failure();
  for (Pending& buffer : std::exchange(pending_, {})) settle(buffer);
  std::set<std::string> kept = names_;
  if (!plan_.earlier || (has_written_ && names_ != earlier_names_)) {
    writer_.store(kListName, list().text());
  } else {
    kept.insert(earlier_names_.begin(), earlier_names_.end());
  }
  kept.insert(kListName);
  return kept;
}

}  // namespace sdkgen_core
