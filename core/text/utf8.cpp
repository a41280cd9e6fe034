#include "utf8.h"

#include <array>

namespace sdkgen_core {
namespace {

// Moves `at` past a character, or past as much of one as is there. Returns whether it was whole.
bool take_checked(std::string_view text, std::size_t& at) {
  const auto lead = static_cast<std::uint8_t>(text[at++]);
  if (lead < 0x80) return true;
  if (lead < 0xC2 || lead > 0xF4) return false;
  // The second byte rules out long forms, surrogates and what lies past U+10FFFF.
  std::uint8_t low = 0x80;
  std::uint8_t high = 0xBF;
  if (lead == 0xE0) low = 0xA0;
  if (lead == 0xF0) low = 0x90;
  if (lead == 0xED) high = 0x9F;
  if (lead == 0xF4) high = 0x8F;
  for (int left = 1 + (lead >= 0xE0) + (lead >= 0xF0); left > 0; --left, ++at) {
    if (at == text.size()) return false;
    const auto byte = static_cast<std::uint8_t>(text[at]);
    if (byte < low || byte > high) return false;
    low = 0x80;
    high = 0xBF;
  }
  return true;
}

struct ByteAlphabet {
  static constexpr std::int16_t kNoByte = -1;

  constexpr ByteAlphabet() {
    for (std::int16_t& byte : bytes) byte = kNoByte;
    char16_t next_spare = 256;
    for (char16_t byte = 0; byte < 256; ++byte) {
      const bool is_printable = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      characters[byte] = is_printable ? byte : next_spare++;
      bytes[characters[byte]] = static_cast<std::int16_t>(byte);
    }
  }

  std::array<char16_t, 256> characters{};
  std::array<std::int16_t, 324> bytes{};
};

constexpr ByteAlphabet kAlphabet;

}  // namespace

bool is_well_formed(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (static_cast<std::uint8_t>(text[at]) < 0x80) {
      ++at;
    } else if (!take_checked(text, at)) {
      return false;
    }
  }
  return true;
}

std::string well_formed(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    result += take_checked(text, at) ? text.substr(start, at - start) : "\xEF\xBF\xBD";
  }
  return result;
}

void append_spelled_bytes(std::string& spelling, std::string_view bytes) {
  for (const char byte : bytes) {
    append_utf8(spelling, kAlphabet.characters[static_cast<std::uint8_t>(byte)]);
  }
}

std::string bytes_spelled_by(std::string_view token) {
  std::string bytes;
  for (std::size_t at = 0; at < token.size();) {
    const char32_t point = take_character(token, at);
    if (point >= kAlphabet.bytes.size() || kAlphabet.bytes[point] == ByteAlphabet::kNoByte) {
      return std::string(token);
    }
    bytes += static_cast<char>(kAlphabet.bytes[point]);
  }
  return bytes;
}

}  // namespace sdkgen_core
