#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "../base/load_report.h"
#include "../tables/options.h"
#include "cache.h"

namespace sdkgen_core {

// Bytes that could not be used where they were, as a file in the cache.
struct CachedCopy {
  std::shared_ptr<CacheEntry> entry;
  File file;
  // Zero when an earlier load made the copy.
  std::uint64_t written_bytes = 0;
  // What was written beside it, to record where it came from.
  std::uint64_t record_bytes = 0;

  void count_in(LoadReport& report) const {
    report.copied_bytes += written_bytes;
    report.cache_written_bytes += written_bytes + record_bytes;
  }
};

struct CopyRequest {
  // Its version identifies the content. Without one, the copy lasts only as long as the model is
  // open.
  Origin origin;
  // Zero if unknown.
  std::uint64_t size = 0;
  // Returns zero at the end.
  std::function<std::size_t(std::uint8_t* buffer, std::size_t size)> read;
};

// The copy that an earlier load made of this version, if nothing has touched it since.
std::optional<CachedCopy> find_copy(const Cache& cache, const Origin& origin);

// Streams the bytes into the cache through a fixed buffer.
CachedCopy make_copy(const Cache& cache, const CopyRequest& request, const LoadOptions& options);

}  // namespace sdkgen_core
