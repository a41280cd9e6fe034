#include "cached_copy.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <vector>

#include "../base/progress.h"

namespace sdkgen_core {
namespace {

constexpr std::size_t kBufferSize = 256U << 10U;
constexpr std::uint64_t kProgressStep = 4U << 20U;

// A copy is named after its own status, so that any later write to it shows.
std::string name_for(const FileStatus& status) {
  return std::to_string(status.size) + "-" + std::to_string(status.modified_ns) + "-" +
         std::to_string(status.inode);
}

std::string key_used_once() {
  static std::atomic<unsigned> count{0};
  return std::to_string(::getpid()) + " " + std::to_string(count++) + " " +
         std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
}

}  // namespace

std::optional<CachedCopy> find_copy(const Cache& cache, const Origin& origin) {
  if (origin.version.empty()) return std::nullopt;
  std::shared_ptr<CacheEntry> entry;
  try {
    entry = cache.entry("copy", origin, "");
  } catch (const Error&) {
    // A cache that cannot be written holds no copy, and a small stream needs none.
    return std::nullopt;
  }
  for (const std::string& name : entry->names()) {
    const std::string path = entry->path_of(name);
    File file = File::open(path);
    if (file.is_open() && name_for(file.status()) == name) {
      entry->keep_only({name});
      return CachedCopy{entry, std::move(file), 0, 0};
    }
  }
  return std::nullopt;
}

CachedCopy make_copy(const Cache& cache, const CopyRequest& request, const LoadOptions& options) {
  CachedCopy copy;
  const bool is_kept = !request.origin.version.empty();
  copy.entry =
      is_kept ? cache.entry("copy", request.origin, "") : cache.entry("once", {}, key_used_once());
  copy.entry->keep_only({});
  cache.remove_abandoned("once");
  // Until the copy is whole, the entry is worth nothing.
  copy.entry->discard();
  if (is_kept) copy.record_bytes = cache.prepare(*copy.entry, request.origin);
  cache.require_free_space(request.size);

  PartialFile partial(copy.entry->path());
  std::vector<std::uint8_t> buffer(kBufferSize);
  std::uint64_t next_report = 0;
  while (const std::size_t count = request.read(buffer.data(), buffer.size())) {
    partial.write(buffer.data(), count);
    copy.written_bytes += count;
    Cancellation::check(options.cancellation.get());
    if (copy.written_bytes >= next_report) {
      advance(options, LoadStage::kCopying, copy.written_bytes, request.size);
      // A stream's size is unknown, so old entries make room as it grows.
      if (request.size == 0) cache.require_free_space(kProgressStep);
      next_report = copy.written_bytes + kProgressStep;
    }
  }
  // Even a copy that is used once is flushed, so that the system can drop its pages.
  partial.flush();
  // The load cannot do without the copy, so one that breaks the budget is used and then dropped.
  copy.entry->discard(!is_kept || !cache.try_to_fit(*copy.entry));
  copy.file = partial.publish(name_for(partial.file().status()));
  return copy;
}

}  // namespace sdkgen_core
