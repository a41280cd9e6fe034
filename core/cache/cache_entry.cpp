#include "cache_entry.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "../base/errors.h"
#include "../base/folders.h"
#include "../base/text.h"
#include "partial_file.h"

namespace sdkgen_core {
namespace {

constexpr const char* kRetiredName = "retired";

bool lock_alone(const File& folder) { return ::flock(folder.descriptor(), LOCK_EX | LOCK_NB) == 0; }

bool is_still_at(const File& file, const std::string& path) {
  const auto named = status_of(path);
  return named && named->is_same_file(file.status());
}

}  // namespace

void wait_for_lock(const File& file, int operation) {
  while (::flock(file.descriptor(), operation) != 0 && errno == EINTR) {
  }
}

CacheEntry::CacheEntry(std::string path) : path_(std::move(path)) {
  hold();
  ::futimens(lock_.descriptor(), nullptr);
}

// An eviction may take the folder away until the lock is held.
void CacheEntry::hold() {
  constexpr int kMostAttempts = 1000;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    if (lock_.is_open()) {
      wait_for_lock(lock_, LOCK_SH);
      if (is_still_at(lock_, path_)) return;
    }
    if (!make_folders(path_)) break;
    lock_ = File::open(path_);
    if (!lock_.is_open() && errno != ENOENT) break;
  }
  fail_to_write(path_);
}

CacheEntry::~CacheEntry() {
  if (!lock_alone(lock_)) return;
  try {
    if (!is_still_at(lock_, path_)) return;
    if (discarded_ || status_of(path_of(kRetiredName))) remove_tree(path_);
    ::rmdir(path_.c_str());
  } catch (...) {  // NOLINT(bugprone-empty-catch): a later eviction removes what is left.
  }
}

std::string CacheEntry::path_of(const std::string& name) const { return child_of(path_, name); }

std::set<std::string> CacheEntry::names() const { return names_in(path_); }

void CacheEntry::keep_only(std::set<std::string> wanted) {
  wanted.insert({kSourceName, kRetiredName});
  const std::set<std::string> present = names();
  if (std::includes(wanted.begin(), wanted.end(), present.begin(), present.end())) return;
  if (lock_alone(lock_)) {
    for (const std::string& name : present) {
      if (wanted.count(name) == 0) remove_tree(path_of(name));
    }
  }
  // Trying for the exclusive lock gives up the shared one, even when it fails.
  hold();
}

void CacheEntry::remove_partial_files() {
  std::set<std::string> whole;
  for (const std::string& name : names()) {
    if (!starts_with(name, PartialFile::kPrefix)) whole.insert(name);
  }
  keep_only(std::move(whole));
}

bool CacheEntry::is_in_use(const std::string& path) {
  const File lock = File::open(path);
  return lock.is_open() && !lock_alone(lock);
}

bool CacheEntry::remove_unless_used(const std::string& path) {
  const File lock = File::open(path);
  if (!lock.is_open() || !lock_alone(lock) || !is_still_at(lock, path)) return false;
  remove_tree(path);
  return true;
}

void CacheEntry::retire(const std::string& path) {
  if (remove_unless_used(path)) return;
  try {
    PartialFile(path).publish(kRetiredName);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a later eviction removes it.
  }
}

}  // namespace sdkgen_core
