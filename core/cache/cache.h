#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>

#include "../base/posix_file.h"

namespace sdkgen_core {

// A file that has no name of its own until it is whole. Dropping it removes it.
class PartialFile {
 public:
  explicit PartialFile(const std::string& folder);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  const File& file() const { return file_; }
  const std::string& path() const { return path_; }
  void write(const void* bytes, std::size_t size) const;
  void flush() const;
  // Takes the disk space now, so that writing through a mapping cannot fault on a full disk.
  void reserve(std::size_t size) const;
  File publish(const std::string& path);

 private:
  std::string path_;
  File file_;
};

// One folder of the cache. While this lives, no thread or process evicts it.
class CacheEntry {
 public:
  explicit CacheEntry(std::string path);
  CacheEntry(const CacheEntry&) = delete;
  CacheEntry& operator=(const CacheEntry&) = delete;
  ~CacheEntry();

  const std::string& path() const { return path_; }
  std::set<std::string> names() const;
  // Removes what earlier loads left behind, unless another load is using the entry.
  void keep_only(const std::set<std::string>& wanted);
  // The entry is removed as soon as nobody uses it.
  void discard() { discarded_ = true; }

 private:
  void hold();

  std::string path_;
  File lock_;
  bool discarded_ = false;
};

// Entries under one folder, within a budget. The least recently used go first.
class Cache {
 public:
  Cache(const std::string& folder, std::uint64_t budget_bytes);

  // `key` is all that the entry's content depends on.
  std::shared_ptr<CacheEntry> entry(const char* kind, const std::string& key) const;

  // Evicts until `bytes` more fit the budget. False, and nothing is evicted, if they never could.
  bool fit_budget(std::uint64_t bytes) const;
  // Evicts until the disk has `bytes` free, or throws.
  void require_free_space(std::uint64_t bytes) const;
  // Throws if the folder is on a file system that lives in memory.
  void require_disk() const;

  const std::string& folder() const { return folder_; }
  std::uint64_t budget_bytes() const { return budget_bytes_; }
  std::uint64_t size() const;
  // Removes every entry that is not in use.
  void clear() const { remove_abandoned(""); }
  void remove_abandoned(const char* kind) const;

 private:
  void evict_while(const std::function<bool(std::uint64_t size)>& is_too_full) const;

  std::string folder_;
  std::uint64_t budget_bytes_;
};

}  // namespace sdkgen_core
