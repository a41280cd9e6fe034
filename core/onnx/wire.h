#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "../base/bytes.h"

// Protocol Buffers' wire format, read without touching the payloads that nobody asks for.
namespace sdkgen_core::wire {

enum class Type : std::uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t size() const { return end - begin; }
};

struct Field {
  std::uint32_t number = 0;
  Type type = Type::kVarint;
  std::uint64_t varint = 0;
  Range whole;
  Range payload;

  bool is_delimited(std::uint32_t wanted) const {
    return number == wanted && type == Type::kDelimited;
  }
  bool is_varint(std::uint32_t wanted) const { return number == wanted && type == Type::kVarint; }
};

struct Malformed : std::exception {
  Malformed(std::uint64_t position, std::uint64_t end) : at(position), needed_end(end) {}
  std::uint64_t at;
  // Where the field claims to end, or zero if it makes no sense at all.
  std::uint64_t needed_end;
};

class Reader {
 public:
  explicit Reader(const Bytes& bytes) : bytes_(bytes) {}

  // Takes the first field off `message`. False when none is left.
  bool next(Range& message, Field& field);
  std::uint64_t varint(Range& range);
  void append(Range range, std::string& out);
  std::string text(Range range);
  // The last field of `message` with this number counts, as in every reader of the format.
  std::string text_of(const Field& message, std::uint32_t number);

 private:
  std::uint8_t byte_at(std::uint64_t offset);

  const Bytes& bytes_;
  std::vector<char> window_;
  std::uint64_t window_begin_ = 0;
};

void put_varint_field(std::string& out, std::uint32_t number, std::uint64_t value);
// The caller appends the `size` bytes that follow.
std::string delimited_header(std::uint32_t number, std::uint64_t size);
std::string delimited(std::uint32_t number, std::string_view payload);

}  // namespace sdkgen_core::wire
