#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "../base/posix_file.h"
#include "../tables/options.h"
#include "cache.h"

namespace sdkgen_core {

// Moves the weights that ONNX Runtime packs during one load out of private memory.
//
// ONNX Runtime packs each weight into a scratch buffer from here. Once it has moved on, the buffer
// is compared with its file in the cache, which is written only if it differs, and the file is
// mapped over the buffer. The bytes at that address never change, so a stale or damaged cache
// cannot change a result.
class PackedWeights {
 public:
  // Smaller buffers are not worth a file.
  static constexpr std::size_t kSmallestBuffer = 32U << 10U;

  // `stop_load` asks ONNX Runtime to give up, since an allocator has no other way to fail.
  PackedWeights(std::shared_ptr<CacheEntry> entry, const LoadOptions& options,
                std::uint64_t expected_bytes, std::function<void()> stop_load);

  static bool is_complete(const CacheEntry& entry);

  // The buffer stays valid until `release`, also after this object is gone.
  void* allocate(std::size_t size) noexcept;
  // False if `address` did not come from `allocate`. `loading` is this thread's load, or null.
  static bool release(void* address, PackedWeights* loading) noexcept;

  // Throws what made the load stop, if anything did.
  void rethrow_failure() const;
  // Settles the remaining buffers after a successful load. Returns the names of its files.
  std::set<std::string> finish();

  std::uint64_t cached_bytes() const { return cached_bytes_; }
  std::uint64_t written_bytes() const { return written_bytes_; }

 private:
  struct Pending {
    Mapping* pages;
    bool is_anonymous;
  };

  Mapping scratch(std::size_t size, bool& is_anonymous);
  void settle_filled();
  void settle(const Pending& buffer);
  File file_equal_to(const Mapping& pages);

  std::shared_ptr<CacheEntry> entry_;
  const LoadOptions& options_;
  std::uint64_t expected_bytes_;
  std::function<void()> stop_load_;
  std::exception_ptr failure_;

  std::vector<Pending> pending_;
  Mapping spare_;
  std::set<std::string> names_;
  std::map<std::string, unsigned> fingerprint_counts_;
  std::uint64_t cached_bytes_ = 0;
  std::uint64_t written_bytes_ = 0;
};

}  // namespace sdkgen_core
