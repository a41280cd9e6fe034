#pragma once

#include <cstddef>
#include <string>

#include "../base/posix_file.h"

namespace sdkgen_core {

// Throws kCacheUnavailable, with the cause that `errno` has.
[[noreturn]] void fail_to_write(const std::string& path);

// A file that has no name of its own until it is whole. Dropping it removes it.
class PartialFile {
 public:
  static constexpr const char* kPrefix = "partial-";

  // `note` becomes part of the file's temporary name, after the prefix.
  explicit PartialFile(const std::string& folder, const std::string& note = "");
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  const File& file() const { return file_; }
  const std::string& path() const { return path_; }
  void write(const void* bytes, std::size_t size) const;
  // Makes the bytes last through a power cut, and lets the system drop their pages.
  void flush() const;
  // Takes the disk space now, so that writing through a mapping cannot fault on a full disk.
  void reserve(std::size_t size) const;
  // `name` is in the same folder.
  File publish(const std::string& name);

 private:
  std::string path_;
  File file_;
};

}  // namespace sdkgen_core
