#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cache.h"

namespace sdkgen_core {

// Fills one entry within the cache's budget, and counts what that writes. It touches the disk only
// once it is asked for room. Every method throws kCacheUnavailable if there is none.
class EntryWriter {
 public:
  struct Limits {
    // About how large the entry will be.
    std::uint64_t expected_bytes = 0;
    std::uint64_t disk_left_free = 0;
  };

  EntryWriter(const Cache& cache, const Origin& origin, const std::string& key, Limits limits,
              std::uint64_t& written_bytes);

  const std::shared_ptr<CacheEntry>& entry() const { return entry_; }
  // Reserves the expected room, unless that is done.
  void begin();
  // Counts a file that is written already towards the budget.
  void keep(std::uint64_t bytes);
  // Counts a new file that the caller writes.
  void add_written(std::uint64_t bytes);
  // Counts a file that the caller writes. It takes none of the budget unless `keep` follows.
  void add_unkept(std::uint64_t bytes) { written_bytes_ += bytes; }
  // Writes and flushes a new file.
  File store(const std::string& name, std::string_view bytes);
  // Removes all but these files. If anything was written, it evicts others until the entry fits.
  void finish(const std::set<std::string>& names);
  // Ends the reservation, and has the entry removed unless another load is using it.
  void discard();

  void require_free_space(std::uint64_t bytes) const;
  std::uint64_t kept_bytes() const { return kept_bytes_; }
  // For a step that starts again.
  void set_kept_bytes(std::uint64_t bytes) { kept_bytes_ = bytes; }
  std::uint64_t written_bytes() const { return written_bytes_; }

 private:
  void reserve(std::uint64_t bytes);
  [[noreturn]] void refuse(std::uint64_t bytes);
  std::shared_ptr<CacheEntry> record_of_size() const;

  const Cache& cache_;
  Origin origin_;
  std::string key_;
  Limits limits_;
  std::shared_ptr<CacheEntry> entry_;
  std::optional<PartialFile> reservation_;
  std::uint64_t reserved_bytes_ = 0;
  std::uint64_t kept_bytes_ = 0;
  std::uint64_t& written_bytes_;
};

}  // namespace sdkgen_core
