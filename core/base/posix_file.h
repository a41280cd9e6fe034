#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace sdkgen_core {

struct FileStatus {
  bool is_regular = false;
  bool is_folder = false;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;

  // Changes with every write to the file, even one that puts its modification time back.
  std::string stamp() const;

  bool is_same_file(const FileStatus& other) const {
    return device == other.device && inode == other.inode;
  }
};

// Follows symbolic links. Empty if there is no such file.
std::optional<FileStatus> status_of(const std::string& path);

// An owned descriptor.
class File {
 public:
  File() = default;
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  // It swaps. FileLock relies on that to unlock the old file before it is closed.
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  // These four leave the file closed and `errno` set when they fail.
  static File open(const std::string& path);
  // It is made if need be, and written at its end.
  static File open_to_append(const std::string& path);
  static File duplicate(int descriptor);
  // Replaces the trailing XXXXXX of `pattern` with a name that is new.
  static File create_unique(std::string& pattern);

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  FileStatus status() const;
  // A path by which this very file can be opened again, or an empty string.
  std::string reopenable_path() const;

  // Fewer than `size` bytes mean the end of the file.
  std::size_t read_at(std::uint64_t offset, void* buffer, std::size_t size) const;
  // The first `most` bytes, or all if there are fewer.
  std::string read_start(std::uint64_t most) const;
  bool is_readable_within(int milliseconds) const;
  // Zero means the end, also for a pipe.
  std::size_t read(void* buffer, std::size_t size) const;
  // False, with `errno` set, unless all was written.
  bool write(const void* bytes, std::size_t size) const;
  // Makes what was written last through a power cut. False, with `errno` set, if it fails.
  bool flush() const;

 private:
  int descriptor_ = -1;
};

// On x86, and on ARM with pages of 4 KiB.
inline constexpr std::size_t kLargePage = 2U << 20U;

// An owned range of mapped pages.
class Mapping {
 public:
  Mapping() = default;
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept;
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  enum class Access : std::uint8_t { kRead, kCopyOnWrite, kWriteThrough };

  // Both are empty, with `errno` set, when the system refuses. `offset` need not be aligned.
  static Mapping of(const File& file, std::uint64_t offset, std::uint64_t size, Access access);
  static Mapping anonymous(std::size_t size);

  bool empty() const { return pages_ == nullptr; }
  std::uint8_t* data() const { return pages_ + lead_; }
  std::size_t size() const { return length_ - lead_; }

  // Puts a copy-on-write view of `file` at this address. Returns the pages that were there if they
  // are wanted and the system can move them, else nothing. Throws if the view cannot be made.
  Mapping replace_with(const File& file, bool wants_pages);
  // Gives whole pages of an anonymous mapping back to the system. What they held is lost.
  void discard(std::size_t offset, std::size_t size) const;
  // Asks for fewer and larger pages, which are much quicker to fault in, where the system has them.
  void prefer_large_pages() const { advise_page_size(0, length_, true); }
  // False if the system has only one size.
  bool advise_page_size(std::size_t offset, std::size_t size, bool is_large) const;
  // Whether the page at this offset is in memory. False where the system does not say.
  bool is_present(std::size_t offset) const;
  // Has the system provide pages of an anonymous mapping now, which is quicker than one by one.
  // False if it cannot.
  bool populate(std::size_t offset, std::size_t size) const;
  // Hands what was written through the mapping to its file. False, with `errno` set, if it fails.
  bool flush() const;

 private:
  Mapping(void* pages, std::size_t length, std::size_t lead);

  std::uint8_t* pages_ = nullptr;
  std::size_t length_ = 0;
  std::size_t lead_ = 0;
};

std::size_t page_size();
// Whether the system provides pages ahead at all, as Linux does from 5.14.
bool can_populate();
// Has the system provide mapped pages of a file now. False if it cannot.
bool populate_to_read(std::uint64_t address, std::uint64_t size);

}  // namespace sdkgen_core
