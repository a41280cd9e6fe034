#include "process_maps.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "posix_file.h"
#include "text.h"

namespace sdkgen_core {
namespace {

// A line is "BEGIN-END rwxp OFFSET DEVICE INODE PATH".
std::optional<MappedRegion> parse_region(std::string_view line) {
  const std::size_t path = line.find('/');
  if (path == std::string_view::npos) return std::nullopt;
  const auto columns = split(line.substr(0, path), ' ');
  if (columns.size() < 5 || columns[1].size() < 4) return std::nullopt;
  const auto bounds = split(columns[0], '-');
  MappedRegion region;
  region.address = parse_unsigned(bounds.front(), 16).value_or(0);
  region.size = parse_unsigned(bounds.back(), 16).value_or(0) - region.address;
  region.is_shared = columns[1][3] == 's';
  region.file_offset = parse_unsigned(columns[2], 16).value_or(0);
  region.inode = parse_unsigned(columns[4]).value_or(0);
  region.path = line.substr(path);
  return region;
}

}  // namespace

std::optional<std::vector<MappedRegion>> file_mappings() {
  const File maps = File::open("/proc/self/maps");
  if (!maps.is_open()) return std::nullopt;
  std::string listing;
  std::array<char, 4096> buffer{};
  while (const std::size_t count = maps.read(buffer.data(), buffer.size())) {
    listing.append(buffer.data(), count);
  }
  std::vector<MappedRegion> regions;
  for (const std::string_view line : split(listing, '\n')) {
    if (auto region = parse_region(line)) regions.push_back(std::move(*region));
  }
  return regions;
}

std::deque<AddressRange> addresses_of(const std::vector<FileRange>& ranges) {
  // A range that is mapped by itself starts in the first page of its region.
  std::multimap<std::pair<std::uint64_t, std::uint64_t>, AddressRange> by_start;
  for (const MappedRegion& region : file_mappings().value_or(std::vector<MappedRegion>())) {
    by_start.insert({{region.inode, region.file_offset}, {region.address, region.size}});
  }
  std::deque<AddressRange> found;
  for (const FileRange& range : ranges) {
    const std::uint64_t lead = range.offset % page_size();
    for (auto [each, end] = by_start.equal_range({range.inode, range.offset - lead}); each != end;
         ++each) {
      const AddressRange& region = each->second;
      if (region.size >= lead + range.size) found.push_back({region.address, lead + range.size});
    }
  }
  return found;
}

std::optional<MappedRanges> MappedRanges::since(const std::vector<MappedRegion>& before) {
  const auto now = file_mappings();
  if (!now) return std::nullopt;
  std::set<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>> old;
  for (const MappedRegion& region : before) old.emplace(region.address, region.size, region.inode);
  MappedRanges added;
  for (const MappedRegion& region : *now) {
    if (old.count({region.address, region.size, region.inode}) > 0) continue;
    std::uint64_t& end = added.ends_[{region.inode, region.file_offset}];
    end = std::max(end, region.file_offset + region.size);
  }
  std::map<std::uint64_t, std::uint64_t> furthest;
  for (auto& [start, end] : added.ends_) {
    end = furthest[start.first] = std::max(furthest[start.first], end);
  }
  return added;
}

bool MappedRanges::covers(std::uint64_t inode, std::uint64_t offset, std::uint64_t size) const {
  auto range = ends_.upper_bound({inode, offset});
  if (range == ends_.begin()) return false;
  --range;
  return range->first.first == inode && range->second >= offset + size;
}

}  // namespace sdkgen_core
