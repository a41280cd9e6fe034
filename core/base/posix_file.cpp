#include "posix_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <limits>

#include "errors.h"

namespace sdkgen_core {
namespace {

static_assert(sizeof(off_t) == 8, "Compile with -D_FILE_OFFSET_BITS=64");

// Darwin refuses a single transfer above INT_MAX.
constexpr std::size_t kLargestTransfer = 1U << 30U;

std::int64_t nanoseconds(const timespec& time) {
  return (static_cast<std::int64_t>(time.tv_sec) * 1'000'000'000) + time.tv_nsec;
}

FileStatus converted(const struct stat& raw) {
  FileStatus status;
  status.is_regular = S_ISREG(raw.st_mode);
  status.is_folder = S_ISDIR(raw.st_mode);
  status.device = static_cast<std::uint64_t>(raw.st_dev);
  status.inode = raw.st_ino;
  status.size = static_cast<std::uint64_t>(raw.st_size);
#ifdef __APPLE__
  status.modified_ns = nanoseconds(raw.st_mtimespec);
  status.changed_ns = nanoseconds(raw.st_ctimespec);
#else
  status.modified_ns = nanoseconds(raw.st_mtim);
  status.changed_ns = nanoseconds(raw.st_ctim);
#endif
  return status;
}

template <typename Call>
auto without_interruption(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

[[noreturn]] void fail_to_read() {
  throw Error(ErrorCode::kFileUnreadable, "Cannot read the file: " + last_system_error() + ".");
}

}  // namespace

std::string FileStatus::stamp() const {
  return std::to_string(inode) + "." + std::to_string(size) + "." + std::to_string(modified_ns) +
         "." + std::to_string(changed_ns);
}

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat raw{};
  if (::stat(path.c_str(), &raw) != 0) return std::nullopt;
  return converted(raw);
}

File::~File() {
  if (is_open()) ::close(descriptor_);
}

File File::open(const std::string& path) {
  return File(without_interruption([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); }));
}

File File::open_to_append(const std::string& path) {
  constexpr int kFlags = O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC;
  return File(without_interruption([&] { return ::open(path.c_str(), kFlags, 0600); }));
}

File File::duplicate(int descriptor) { return File(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); }

File File::create_unique(std::string& pattern) {
  File file(::mkstemp(pattern.data()));
  if (file.is_open()) ::fcntl(file.descriptor_, F_SETFD, FD_CLOEXEC);
  return file;
}

FileStatus File::status() const {
  struct stat raw{};
  if (::fstat(descriptor_, &raw) != 0) fail_to_read();
  return converted(raw);
}

std::string File::reopenable_path() const {
  std::array<char, PATH_MAX + 1> path{};
#ifdef __APPLE__
  if (::fcntl(descriptor_, F_GETPATH, path.data()) != 0) return {};
#else
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor_);
  if (::readlink(link.c_str(), path.data(), PATH_MAX) <= 0) return {};
#endif
  // Compared before opening, which would block if the name now belonged to a pipe.
  const auto named = status_of(path.data());
  if (!named || !named->is_same_file(status()) || !open(path.data()).is_open()) return {};
  return path.data();
}

std::size_t File::read_at(std::uint64_t offset, void* buffer, std::size_t size) const {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t count = without_interruption([&] {
      return ::pread(descriptor_, static_cast<char*>(buffer) + done,
                     std::min(size - done, kLargestTransfer), static_cast<off_t>(offset + done));
    });
    if (count < 0) fail_to_read();
    if (count == 0) break;
    done += static_cast<std::size_t>(count);
  }
  return done;
}

std::string File::read_start(std::uint64_t most) const {
  std::string text(static_cast<std::size_t>(std::min(status().size, most)), '\0');
  text.resize(read_at(0, text.data(), text.size()));
  return text;
}

bool File::is_readable_within(int milliseconds) const {
  pollfd request{descriptor_, POLLIN, 0};
  if (without_interruption([&] { return ::poll(&request, 1, milliseconds); }) != 0) return true;
  // On Darwin only select reports that a named pipe has ended.
  if (descriptor_ >= FD_SETSIZE) return false;
  fd_set watched{};
  FD_SET(descriptor_, &watched);
  timeval no_wait{};
  return ::select(descriptor_ + 1, &watched, nullptr, nullptr, &no_wait) > 0;
}

std::size_t File::read(void* buffer, std::size_t size) const {
  const ssize_t count = without_interruption([&] { return ::read(descriptor_, buffer, size); });
  if (count < 0) fail_to_read();
  return static_cast<std::size_t>(count);
}

bool File::write(const void* bytes, std::size_t size) const {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = without_interruption([&] {
      return ::write(descriptor_, static_cast<const char*>(bytes) + done,
                     std::min(size - done, kLargestTransfer));
    });
    if (count < 0) return false;
    done += static_cast<std::size_t>(count);
  }
  return true;
}

bool File::flush() const {
#ifdef __APPLE__
  // Darwin's fsync lets the drive store a rename that follows before the bytes.
  if (::fcntl(descriptor_, F_BARRIERFSYNC) == 0) return true;
#endif
  return ::fsync(descriptor_) == 0;
}

Mapping::Mapping(void* pages, std::size_t length, std::size_t lead) {
  if (pages == MAP_FAILED) return;
  pages_ = static_cast<std::uint8_t*>(pages);
  length_ = length;
  lead_ = lead;
}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(pages_, other.pages_);
  std::swap(length_, other.length_);
  std::swap(lead_, other.lead_);
  return *this;
}

Mapping::~Mapping() {
  if (!empty()) ::munmap(pages_, length_);
}

Mapping Mapping::of(const File& file, std::uint64_t offset, std::uint64_t size, Access access) {
  const auto lead = static_cast<std::size_t>(offset % page_size());
  if (size > std::numeric_limits<std::size_t>::max() - lead) {
    errno = ENOMEM;
    return {};
  }
  const std::size_t length = static_cast<std::size_t>(size) + lead;
  const int protection = access == Access::kRead ? PROT_READ : PROT_READ | PROT_WRITE;
  const int sharing = access == Access::kWriteThrough ? MAP_SHARED : MAP_PRIVATE;
  return {::mmap(nullptr, length, protection, sharing, file.descriptor(),
                 static_cast<off_t>(offset - lead)),
          length, lead};
}

// A large mapping starts at a multiple of kLargePage. A file that later replaces it can then use
// large pages, which makes runs faster.
Mapping Mapping::anonymous(std::size_t size) {
  const std::size_t slack = size >= kLargePage ? kLargePage : 0;
  void* start =
      ::mmap(nullptr, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (start == MAP_FAILED || slack == 0) return {start, size, 0};
  const std::size_t before = (slack - (reinterpret_cast<std::uintptr_t>(start) % slack)) % slack;
  std::uint8_t* pages = static_cast<std::uint8_t*>(start) + before;
  if (before > 0) ::munmap(start, before);
  // munmap refuses an address in the middle of a page.
  const std::size_t whole_pages = (size + page_size() - 1) / page_size() * page_size();
  ::munmap(pages + whole_pages, slack - before);
  return {pages, size, 0};
}

Mapping Mapping::replace_with(const File& file, [[maybe_unused]] bool wants_pages) {
  const auto refused = [] {
    return Error(ErrorCode::kMappingFailed, "Cannot map a cache file: " + last_system_error());
  };
  // A failed MAP_FIXED may destroy what was there, so first see that the system allows the view.
  if (of(file, 0, length_, Access::kCopyOnWrite).empty()) throw refused();
  Mapping previous;
#if defined(__linux__) && defined(MREMAP_DONTUNMAP)
  // The old range stays reserved, so no other thread can map something into it meanwhile.
  if (wants_pages) previous = anonymous(length_);
  constexpr int kMove = MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP;
  if (!previous.empty() &&
      ::mremap(pages_, length_, length_, kMove, previous.pages_) == MAP_FAILED) {
    // An old kernel refuses the flags. After any other failure the target may be another thread's.
    if (errno != EINVAL) previous.pages_ = nullptr;
    previous = {};
  }
#endif
  if (::mmap(pages_, length_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file.descriptor(),
             0) == MAP_FAILED) {
    throw refused();
  }
  prefer_large_pages();
  return previous;
}

void Mapping::discard(std::size_t offset, std::size_t size) const {
#ifdef __linux__
  ::madvise(pages_ + offset, size, MADV_DONTNEED);
#else
  // Darwin goes on counting pages against the app after MADV_DONTNEED.
  ::mmap(pages_ + offset, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0);
#endif
}

bool Mapping::advise_page_size([[maybe_unused]] std::size_t offset,
                               [[maybe_unused]] std::size_t size,
                               [[maybe_unused]] bool is_large) const {
#ifdef MADV_HUGEPAGE
  return size < kLargePage ||
         ::madvise(pages_ + offset, size, is_large ? MADV_HUGEPAGE : MADV_NOHUGEPAGE) == 0;
#else
  return false;
#endif
}

bool Mapping::is_present([[maybe_unused]] std::size_t offset) const {
  unsigned char state = 0;
#ifdef __linux__
  ::mincore(pages_ + offset, 1, &state);
#endif
  return (state & 1U) != 0;
}

bool Mapping::populate([[maybe_unused]] std::size_t offset,
                       [[maybe_unused]] std::size_t size) const {
#ifdef MADV_POPULATE_WRITE
  return ::madvise(pages_ + offset, size, MADV_POPULATE_WRITE) == 0;
#else
  return false;
#endif
}

bool Mapping::flush() const { return ::msync(pages_, length_, MS_SYNC) == 0; }

std::size_t page_size() {
  static const auto size = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  return size;
}

// The system looks at the advice before it looks at the range.
bool can_populate() { return populate_to_read(0, 0); }

bool populate_to_read([[maybe_unused]] std::uint64_t address, [[maybe_unused]] std::uint64_t size) {
#ifdef MADV_POPULATE_READ
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system lists addresses as numbers.
  void* start = reinterpret_cast<void*>(static_cast<std::uintptr_t>(address));
  return ::madvise(start, static_cast<std::size_t>(size), MADV_POPULATE_READ) == 0;
#else
  return false;
#endif
}

}  // namespace sdkgen_core
