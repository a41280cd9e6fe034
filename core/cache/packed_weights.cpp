#include "packed_weights.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <utility>

#include "../base/content_hash.h"
#include "../base/errors.h"
#include "../base/progress.h"
#include "../base/text.h"

namespace sdkgen_core {
namespace {

constexpr const char* kCompleteMarker = "complete";
// A larger buffer is backed by a file even while it is being filled.
constexpr std::size_t kLargestAnonymousScratch = 24U << 20U;
// Some kernels allocate a few buffers before they fill the first.
constexpr std::size_t kMostUnfilled = 4;
constexpr std::size_t kSampleCount = 64;
constexpr std::size_t kSampleSize = 64;

// Every buffer that ONNX Runtime holds, for as long as its session lives.
struct LiveBuffers {
  std::mutex mutex;
  std::map<const void*, Mapping> by_address;
};

LiveBuffers& live_buffers() {
  static auto* const instance = new LiveBuffers;
  return *instance;
}

using Samples = std::array<std::uint8_t, kSampleCount * kSampleSize>;

Samples samples_of(const Mapping& pages) {
  Samples samples{};
  const std::size_t stride = (pages.size() - kSampleSize) / (kSampleCount - 1);
  for (std::size_t i = 0; i < kSampleCount; ++i) {
    std::memcpy(samples.data() + (i * kSampleSize), pages.data() + (i * stride), kSampleSize);
  }
  return samples;
}

}  // namespace

PackedWeights::PackedWeights(std::shared_ptr<CacheEntry> entry, const LoadOptions& options,
                             std::uint64_t expected_bytes, std::function<void()> stop_load)
    : entry_(std::move(entry)),
      options_(options),
      expected_bytes_(expected_bytes),
      stop_load_(std::move(stop_load)) {}

bool PackedWeights::is_complete(const CacheEntry& entry) {
  return status_of(entry.path() + "/" + kCompleteMarker).has_value();
}

void* PackedWeights::allocate(std::size_t size) noexcept {
  if (failure_) return nullptr;
  try {
    settle_filled();
    advance(options_, LoadStage::kPreparing, std::min(cached_bytes_, expected_bytes_),
            expected_bytes_);
    bool is_anonymous = false;
    Mapping pages = scratch((size + page_size() - 1) / page_size() * page_size(), is_anonymous);
    void* address = pages.data();
    const std::scoped_lock lock(live_buffers().mutex);
    pending_.push_back({&(live_buffers().by_address[address] = std::move(pages)), is_anonymous});
    return address;
  } catch (...) {
    failure_ = std::current_exception();
    stop_load_();
    return nullptr;
  }
}

bool PackedWeights::release(void* address, PackedWeights* loading) noexcept {
  if (reinterpret_cast<std::uintptr_t>(address) % page_size() != 0) return false;
  const std::scoped_lock lock(live_buffers().mutex);
  const auto found = live_buffers().by_address.find(address);
  if (found == live_buffers().by_address.end()) return false;
  if (loading != nullptr) {
    auto& pending = loading->pending_;
    const auto is_this = [&](const Pending& buffer) { return buffer.pages == &found->second; };
    pending.erase(std::remove_if(pending.begin(), pending.end(), is_this), pending.end());
  }
  live_buffers().by_address.erase(found);
  return true;
}

// Always zeroed, so that padding compares equal from one load to the next.
Mapping PackedWeights::scratch(std::size_t size, bool& is_anonymous) {
  Mapping pages;
  is_anonymous = size <= kLargestAnonymousScratch;
  const std::size_t spare_size = spare_.empty() ? 0 : spare_.size();
  if (is_anonymous && spare_.resize(size)) {
    // Clearing pages that are already present is far cheaper than faulting in new ones.
    std::memset(spare_.data(), 0, std::min(size, spare_size));
    pages = std::move(spare_);
  } else if (is_anonymous) {
    pages = Mapping::anonymous(size);
  } else {
    const PartialFile backing(entry_->path());
    backing.reserve(size);
    pages = Mapping::of(backing.file(), 0, size, Mapping::Access::kWriteThrough);
  }
  if (pages.empty()) {
    throw Error(ErrorCode::kMappingFailed, "Cannot map " + format_bytes(size) +
                                               " for packed weights: " + last_system_error() + ".");
  }
  return pages;
}

void PackedWeights::settle_filled() {
  for (auto buffer = pending_.begin(); buffer != pending_.end();) {
    if (pending_.size() < kMostUnfilled && samples_of(*buffer->pages) == Samples{}) {
      ++buffer;
    } else {
      settle(*buffer);
      buffer = pending_.erase(buffer);
    }
  }
}

void PackedWeights::settle(const Pending& buffer) {
  Mapping previous = buffer.pages->replace_with(file_equal_to(*buffer.pages));
  if (buffer.is_anonymous) spare_ = std::move(previous);
  cached_bytes_ += buffer.pages->size();
}

// Files are named after samples of their content, so the order of packing does not matter.
File PackedWeights::file_equal_to(const Mapping& pages) {
  const Samples samples = samples_of(pages);
  ContentHash hash;
  hash.add(samples.data(), samples.size());
  std::string name = std::to_string(pages.size()) + "-" + hash.hex();
  name += "-" + std::to_string(fingerprint_counts_[name]++);
  names_.insert(name);
  const std::string path = entry_->path() + "/" + name;

  File file = File::open(path);
  if (file.is_open() && file.status().size == pages.size()) {
    const Mapping stored = Mapping::of(file, 0, pages.size(), Mapping::Access::kRead);
    if (!stored.empty() && std::memcmp(stored.data(), pages.data(), pages.size()) == 0) return file;
  }
  if (cached_bytes_ + pages.size() > options_.cache_budget) {
    throw Error(ErrorCode::kCacheUnavailable, "The packed weights exceed the cache budget of " +
                                                  format_bytes(options_.cache_budget) + ".");
  }
  PartialFile partial(entry_->path());
  partial.write(pages.data(), pages.size());
  written_bytes_ += pages.size();
  return partial.publish(path);
}

void PackedWeights::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

std::set<std::string> PackedWeights::finish() {
  rethrow_failure();
  for (const Pending& buffer : std::exchange(pending_, {})) settle(buffer);
  if (!names_.empty()) {
    if (!is_complete(*entry_)) {
      PartialFile(entry_->path()).publish(entry_->path() + "/" + kCompleteMarker);
    }
    names_.insert(kCompleteMarker);
  }
  return names_;
}

}  // namespace sdkgen_core
