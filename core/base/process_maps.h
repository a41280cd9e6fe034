#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sdkgen_core {

struct MappedRegion {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  std::uint64_t file_offset = 0;
  std::uint64_t inode = 0;
  bool is_shared = false;
  std::string path;
};

// The file mappings of this process, by address. Empty where the system does not list them.
std::optional<std::vector<MappedRegion>> file_mappings();

struct FileRange {
  std::uint64_t inode = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct AddressRange {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

// The pages of each of the ranges that has a mapping of its own, in their order.
std::deque<AddressRange> addresses_of(const std::vector<FileRange>& ranges);

// The parts of files that were mapped between two moments.
class MappedRanges {
 public:
  static std::optional<MappedRanges> since(const std::vector<MappedRegion>& before);
  bool covers(std::uint64_t inode, std::uint64_t offset, std::uint64_t size) const;

 private:
  // From an inode and an offset to the furthest end of any range that starts there or earlier.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> ends_;
};

}  // namespace sdkgen_core
