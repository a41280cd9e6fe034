#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// The fields of a tokenizer's table, which sdkgen/tasks/tokenizer/layout.py writes. The checksum
// finds accidents. Every access is checked as well, because anyone can compute a checksum.

namespace sdkgen_core {

// In place of an id or a limit.
inline constexpr std::uint32_t kNoId = 0xFFFFFFFF;

// For a table whose checksum is right and whose fields contradict each other.
[[noreturn]] void throw_inconsistent_table();

// Little-endian values at any alignment.
template <typename Value>
class TableArray {
 public:
  explicit TableArray(std::string_view bytes)
      : bytes_(bytes.data()), size_(bytes.size() / sizeof(Value)) {}

  std::size_t size() const { return size_; }
  Value operator[](std::size_t index) const {
    if (index >= size_) throw_inconsistent_table();
    Value value;
    std::memcpy(&value, bytes_ + (index * sizeof(Value)), sizeof(Value));
    return value;
  }

 private:
  const char* bytes_;
  std::size_t size_;
};

// Gives the fields one after the other, so a class that reads some declares its members in the
// table's order.
class TableFields {
 public:
  // Checks the header and the checksum.
  TableFields(const std::uint8_t* table, std::size_t size, const std::string& label);

  std::string_view bytes();
  std::uint32_t number() { return TableArray<std::uint32_t>(bytes())[0]; }
  bool flag() { return number() != 0; }
  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

class TableStrings {
 public:
  explicit TableStrings(TableFields& fields) : starts_(fields.bytes()), bytes_(fields.bytes()) {}

  std::string_view operator[](std::size_t index) const {
    const std::size_t start = starts_[index];
    const std::size_t end = starts_[index + 1];
    if (start > end || end > bytes_.size()) throw_inconsistent_table();
    return {bytes_.data() + start, end - start};
  }

 private:
  TableArray<std::uint32_t> starts_;
  std::string_view bytes_;
};

// A number for each code point.
class CodeMap {
 public:
  explicit CodeMap(TableFields& fields) : blocks_(fields.bytes()), values_(fields.bytes()) {}

  std::uint16_t operator[](char32_t point) const {
    if (point < kBlockSize) return values_[point];
    const std::size_t row = std::min<std::size_t>(point / kBlockSize, blocks_.size() - 1);
    return values_[(blocks_[row] * kBlockSize) + (point % kBlockSize)];
  }

 private:
  static constexpr std::size_t kBlockSize = 128;

  TableArray<std::uint16_t> blocks_;
  TableArray<std::uint16_t> values_;
};

}  // namespace sdkgen_core
