#include "wire.h"

#include <algorithm>
#include <new>

namespace sdkgen_core::wire {
namespace {

constexpr std::uint64_t kWindowSize = 8192;

void put_varint(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) out += static_cast<char>(value | 0x80U);
  out += static_cast<char>(value);
}

void put_tag(std::string& out, std::uint32_t number, Type type) {
  put_varint(out, (std::uint64_t{number} << 3U) | static_cast<unsigned>(type));
}

}  // namespace

std::uint8_t Reader::byte_at(std::uint64_t offset) {
  if (offset - window_begin_ >= window_.size()) {
    window_begin_ = offset;
    window_.resize(static_cast<std::size_t>(std::min(kWindowSize, bytes_.size() - offset)));
    bytes_.read(offset, window_.data(), window_.size());
  }
  return static_cast<std::uint8_t>(window_[static_cast<std::size_t>(offset - window_begin_)]);
}

std::uint64_t Reader::varint(Range& range) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    if (range.size() == 0) throw Malformed(range.begin, range.end + 1);
    const std::uint8_t byte = byte_at(range.begin++);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  throw Malformed(range.begin, 0);
}

bool Reader::next(Range& message, Field& field) {
  if (message.size() == 0) return false;
  const std::uint64_t start = message.begin;
  const std::uint64_t tag = varint(message);
  if (tag < 8 || tag > UINT32_MAX) throw Malformed(start, 0);
  field.number = static_cast<std::uint32_t>(tag >> 3U);
  field.type = static_cast<Type>(tag & 7U);
  std::uint64_t size = 0;
  switch (field.type) {
    case Type::kVarint:
      field.varint = varint(message);
      break;
    case Type::kFixed64:
      size = 8;
      break;
    case Type::kFixed32:
      size = 4;
      break;
    case Type::kDelimited:
      size = varint(message);
      break;
    default:
      throw Malformed(start, 0);
  }
  if (size > message.size()) throw Malformed(start, size > INT64_MAX ? 0 : message.begin + size);
  field.payload = {message.begin, message.begin + size};
  field.whole = {start, field.payload.end};
  message.begin = field.payload.end;
  return true;
}

void Reader::append(Range range, std::string& out) {
  if (range.size() > out.max_size() - out.size()) throw std::bad_alloc();
  const auto size = static_cast<std::size_t>(range.size());
  if (range.begin >= window_begin_ && range.end <= window_begin_ + window_.size()) {
    out.append(window_.data() + (range.begin - window_begin_), size);
  } else {
    out.resize(out.size() + size);
    bytes_.read(range.begin, out.data() + out.size() - size, size);
  }
}

std::string Reader::text(Range range) {
  std::string result;
  append(range, result);
  return result;
}

std::string Reader::text_of(const Field& message, std::uint32_t number) {
  Range rest = message.payload;
  Range last{rest.begin, rest.begin};
  for (Field field; next(rest, field);) {
    if (field.is_delimited(number)) last = field.payload;
  }
  return text(last);
}

void put_varint_field(std::string& out, std::uint32_t number, std::uint64_t value) {
  put_tag(out, number, Type::kVarint);
  put_varint(out, value);
}

std::string delimited_header(std::uint32_t number, std::uint64_t size) {
  std::string header;
  put_tag(header, number, Type::kDelimited);
  put_varint(header, size);
  return header;
}

std::string delimited(std::uint32_t number, std::string_view payload) {
  return delimited_header(number, payload.size()).append(payload);
}

}  // namespace sdkgen_core::wire
