#include "cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/vfs.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <utility>
#include <vector>

#include "../base/content_hash.h"
#include "../base/errors.h"
#include "../base/location.h"
#include "../base/text.h"

namespace sdkgen_core {
namespace {

// Carries the layout's version, and keeps eviction away from anything else in the caller's folder.
constexpr const char* kSubfolder = "/model-cache-v1";

[[noreturn]] void fail_to_write(const std::string& path) {
  throw Error(ErrorCode::kCacheUnavailable,
              "Cannot write to the cache at " + in_quotes(path) + ": " + last_system_error() +
                  ". Free some space, or set another cache folder in the load options.");
}

std::set<std::string> names_in(const std::string& folder) {
  std::set<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
  while (const dirent* item = listing ? ::readdir(listing.get()) : nullptr) {
    names.emplace(item->d_name);
  }
  names.erase(".");
  names.erase("..");
  return names;
}

std::string child_of(const std::string& folder, const std::string& name) {
  return folder + "/" + name;
}

std::uint64_t size_of_tree(const std::string& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return 0;
  if (!S_ISDIR(status.st_mode)) return static_cast<std::uint64_t>(status.st_size);
  std::uint64_t total = 0;
  for (const std::string& name : names_in(path)) total += size_of_tree(child_of(path, name));
  return total;
}

void remove_tree(const std::string& path) {
  // Unlinking first removes a symbolic link instead of following it.
  if (::unlink(path.c_str()) == 0) return;
  for (const std::string& name : names_in(path)) remove_tree(child_of(path, name));
  ::rmdir(path.c_str());
}

void make_folders(const std::string& path) {
  if (path.empty() || status_of(path)) return;
  make_folders(folder_of(path));
  if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) fail_to_write(path);
}

bool lock_alone(const File& folder) { return ::flock(folder.descriptor(), LOCK_EX | LOCK_NB) == 0; }

void lock_shared(const File& folder) {
  while (::flock(folder.descriptor(), LOCK_SH) != 0 && errno == EINTR) {
  }
}

bool is_still_at(const File& file, const std::string& path) {
  const auto named = status_of(path);
  return named && named->is_same_file(file.status());
}

bool remove_unless_used(const std::string& entry) {
  const File lock = File::open(entry);
  if (!lock.is_open() || !lock_alone(lock) || !is_still_at(lock, entry)) return false;
  remove_tree(entry);
  return true;
}

struct Candidate {
  std::int64_t used_ns;
  std::uint64_t size;
  std::string path;
};

std::vector<Candidate> oldest_first(const std::string& folder) {
  std::vector<Candidate> candidates;
  for (const std::string& name : names_in(folder)) {
    const std::string path = child_of(folder, name);
    if (const auto status = status_of(path)) {
      candidates.push_back({status->modified_ns, size_of_tree(path), path});
    }
  }
  std::sort(candidates.begin(), candidates.end(),
            [](const Candidate& a, const Candidate& b) { return a.used_ns < b.used_ns; });
  return candidates;
}

std::uint64_t free_space(const std::string& folder) {
  struct statvfs status{};
  if (::statvfs(folder.c_str(), &status) != 0) fail_to_write(folder);
  return std::uint64_t{status.f_bavail} * status.f_frsize;
}

}  // namespace

PartialFile::PartialFile(const std::string& folder)
    : path_(child_of(folder, "partial-XXXXXX")), file_(File::create_unique(path_)) {
  if (!file_.is_open()) fail_to_write(folder);
}

PartialFile::~PartialFile() {
  if (file_.is_open()) ::unlink(path_.c_str());
}

void PartialFile::write(const void* bytes, std::size_t size) const {
  if (!file_.write(bytes, size)) fail_to_write(folder_of(path_));
}

void PartialFile::flush() const {
#ifdef __APPLE__
  // Darwin's fsync lets the drive store the rename that follows before the bytes.
  if (::fcntl(file_.descriptor(), F_BARRIERFSYNC) == 0) return;
#endif
  if (::fsync(file_.descriptor()) != 0) fail_to_write(folder_of(path_));
}

void PartialFile::reserve(std::size_t size) const {
#ifdef __linux__
  errno = ::posix_fallocate(file_.descriptor(), 0, static_cast<off_t>(size));
  if (errno == 0) return;
  if (errno != EOPNOTSUPP) fail_to_write(folder_of(path_));
#endif
  const std::vector<char> zeros(256U << 10U);
  for (std::size_t done = 0; done < size; done += zeros.size()) {
    write(zeros.data(), std::min(zeros.size(), size - done));
  }
}

File PartialFile::publish(const std::string& path) {
  if (std::rename(path_.c_str(), path.c_str()) != 0) fail_to_write(path);
  return std::move(file_);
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
      lock_shared(lock_);
      if (is_still_at(lock_, path_)) return;
    }
    make_folders(path_);
    lock_ = File::open(path_);
    if (!lock_.is_open() && errno != ENOENT) break;
  }
  fail_to_write(path_);
}

CacheEntry::~CacheEntry() {
  if (!lock_alone(lock_)) return;
  try {
    if (!is_still_at(lock_, path_)) return;
    if (discarded_) remove_tree(path_);
    ::rmdir(path_.c_str());
  } catch (...) {  // NOLINT(bugprone-empty-catch): a later eviction removes what is left.
  }
}

std::set<std::string> CacheEntry::names() const { return names_in(path_); }

void CacheEntry::keep_only(const std::set<std::string>& wanted) {
  const std::set<std::string> present = names();
  if (std::includes(wanted.begin(), wanted.end(), present.begin(), present.end())) return;
  if (lock_alone(lock_)) {
    for (const std::string& name : present) {
      if (wanted.count(name) == 0) remove_tree(child_of(path_, name));
    }
  }
  // Trying for the exclusive lock gives up the shared one, even when it fails.
  hold();
}

Cache::Cache(const std::string& folder, std::uint64_t budget_bytes)
    : folder_(path_of_location(folder) + kSubfolder), budget_bytes_(budget_bytes) {}

std::shared_ptr<CacheEntry> Cache::entry(const char* kind, const std::string& key) const {
  return std::make_shared<CacheEntry>(child_of(folder_, kind + ("-" + ContentHash::of(key))));
}

void Cache::evict_while(const std::function<bool(std::uint64_t)>& is_too_full) const {
  const std::vector<Candidate> candidates = oldest_first(folder_);
  std::uint64_t total = 0;
  for (const Candidate& candidate : candidates) total += candidate.size;
  for (const Candidate& candidate : candidates) {
    if (!is_too_full(total)) return;
    if (remove_unless_used(candidate.path)) total -= candidate.size;
  }
}

bool Cache::fit_budget(std::uint64_t bytes) const {
  if (bytes > budget_bytes_) return false;
  const auto is_too_full = [&](std::uint64_t total) { return total > budget_bytes_ - bytes; };
  evict_while(is_too_full);
  return !is_too_full(size());
}

void Cache::require_free_space(std::uint64_t bytes) const {
  if (free_space(folder_) >= bytes) return;
  if (free_space(folder_) + size() >= bytes) {
    evict_while([&](std::uint64_t) { return free_space(folder_) < bytes; });
  }
  const std::uint64_t available = free_space(folder_);
  if (available >= bytes) return;
  throw Error(ErrorCode::kCacheUnavailable, "The cache at " + in_quotes(folder_) + " needs " +
                                                format_bytes(bytes) + " of free disk and has " +
                                                format_bytes(available) + ". Free some space.");
}

void Cache::require_disk() const {
#ifdef __linux__
  constexpr std::uint32_t kTmpfsMagic = 0x01021994;
  struct statfs status{};
  if (::statfs(folder_.c_str(), &status) == 0 &&
      static_cast<std::uint32_t>(status.f_type) == kTmpfsMagic) {
    throw Error(ErrorCode::kCacheUnavailable,
                "The cache at " + in_quotes(folder_) +
                    " is on tmpfs, which is memory. Set a cache folder on a disk.");
  }
#endif
}

std::uint64_t Cache::size() const { return size_of_tree(folder_); }

void Cache::remove_abandoned(const char* kind) const {
  for (const std::string& name : names_in(folder_)) {
    if (starts_with(name, kind)) remove_unless_used(child_of(folder_, name));
  }
}

}  // namespace sdkgen_core
