#include "entry_writer.h"

#include <algorithm>

#include "../base/errors.h"
#include "../base/folders.h"
#include "../base/text.h"

namespace sdkgen_core {

EntryWriter::EntryWriter(const Cache& cache, const Origin& origin, const std::string& key,
                         Limits limits, std::uint64_t& written_bytes)
    : cache_(cache),
      origin_(origin),
      key_(key),
      limits_(limits),
      entry_(cache.entry("model", origin, key)),
      written_bytes_(written_bytes) {}

void EntryWriter::begin() {
  if (reservation_) return;
  cache_.require_disk();
  std::uint64_t expected = std::max(limits_.expected_bytes, kept_bytes_);
  for (const std::string& name : record_of_size()->names()) {
    expected = std::max(expected, parse_unsigned(name).value_or(0));
  }
  written_bytes_ += cache_.prepare(*entry_, origin_);
  reserve(expected);
  require_free_space(expected - kept_bytes_);
}

// An entry of empty files. Each is named after a number of bytes that did not fit the budget, so a
// later load can refuse at once instead of packing the weights again.
std::shared_ptr<CacheEntry> EntryWriter::record_of_size() const {
  return cache_.entry("needs", origin_, key_);
}

void EntryWriter::reserve(std::uint64_t bytes) {
  // Each reservation surveys the cache, so one that has to grow asks for a little more.
  const std::uint64_t ample = reservation_ ? bytes + (bytes / 16) : bytes;
  for (const std::uint64_t wanted : {ample, bytes}) {
    if (!cache_.try_to_reserve(*entry_, wanted, reservation_)) continue;
    reserved_bytes_ = wanted;
    return;
  }
  refuse(bytes);
}

void EntryWriter::refuse(std::uint64_t bytes) {
  if (reservation_) PartialFile(record_of_size()->path()).publish(std::to_string(bytes));
  discard();
  const bool is_larger = bytes > cache_.budget_bytes();
  const std::string size = format_bytes(bytes);
  const std::string budget = format_bytes(cache_.budget_bytes());
  throw Error(ErrorCode::kCacheUnavailable,
              (is_larger && size == budget ? "Just over " : "") + size +
                  " of packed weights do not fit the cache budget of " + budget +
                  (is_larger ? "" : " beside the models that are open") +
                  ". Raise it in the load options.");
}

void EntryWriter::keep(std::uint64_t bytes) {
  kept_bytes_ += bytes;
  if (reservation_ && kept_bytes_ > reserved_bytes_) reserve(kept_bytes_);
  // The budget may have been larger when the entry was made.
  if (kept_bytes_ > cache_.budget_bytes()) refuse(kept_bytes_);
}

void EntryWriter::add_written(std::uint64_t bytes) {
  begin();
  keep(bytes);
  written_bytes_ += bytes;
}

File EntryWriter::store(const std::string& name, std::string_view bytes) {
  add_written(bytes.size());
  require_free_space(bytes.size());
  PartialFile partial(entry_->path());
  partial.write(bytes.data(), bytes.size());
  partial.flush();
  return partial.publish(name);
}

void EntryWriter::require_free_space(std::uint64_t bytes) const {
  cache_.require_free_space(bytes + limits_.disk_left_free);
}

void EntryWriter::finish(const std::set<std::string>& names) {
  const bool has_written = reservation_.has_value();
  reservation_.reset();
  entry_->keep_only(names);
  if (has_written && !cache_.try_to_fit(*entry_)) refuse(size_of_tree(entry_->path()));
}

void EntryWriter::discard() {
  reservation_.reset();
  entry_->discard();
}

}  // namespace sdkgen_core
