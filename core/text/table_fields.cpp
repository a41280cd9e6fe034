#include "table_fields.h"

#include <array>

#include "../base/errors.h"

namespace sdkgen_core {
namespace {

constexpr std::string_view kMagic = "SDKGENTK";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kHeaderSize = 16;
constexpr const char* kAdvice = " Ship the one that `sdkgen generate` writes beside the model.";

// Row n holds the remainder of each byte when n zero bytes follow it.
using Remainders = std::array<std::array<std::uint32_t, 256>, 16>;

Remainders crc_remainders() {
  Remainders rows{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& row : rows) {
      for (int bit = 0; bit < 8; ++bit) {
        remainder = (remainder >> 1U) ^ ((remainder & 1U) * 0xEDB88320U);
      }
      row[byte] = remainder;
    }
  }
  return rows;
}

// zlib's CRC-32, 16 bytes at a time. It is nearly all the work of opening a table.
std::uint32_t crc32_of(std::string_view bytes) {
  static const Remainders rows = crc_remainders();
  const auto fold = [](std::uint32_t word, std::size_t row) {
    return rows[row + 3][word & 0xFFU] ^ rows[row + 2][(word >> 8U) & 0xFFU] ^
           rows[row + 1][(word >> 16U) & 0xFFU] ^ rows[row][word >> 24U];
  };
  std::uint32_t crc = 0xFFFFFFFF;
  std::array<std::uint32_t, 4> words{};
  for (; bytes.size() >= sizeof words; bytes.remove_prefix(sizeof words)) {
    std::memcpy(words.data(), bytes.data(), sizeof words);
    crc = fold(words[3], 0) ^ fold(words[2], 4) ^ fold(words[1], 8) ^ fold(words[0] ^ crc, 12);
  }
  for (const char byte : bytes) {
    crc = (crc >> 8U) ^ rows[0][(crc ^ static_cast<std::uint8_t>(byte)) & 0xFFU];
  }
  return ~crc;
}

}  // namespace

void throw_inconsistent_table() {
  throw Error(
      ErrorCode::kTokenizerDamaged,
      std::string("The tokenizer's table is damaged: its parts do not fit together.") + kAdvice);
}

TableFields::TableFields(const std::uint8_t* table, std::size_t size, const std::string& label)
    : rest_(reinterpret_cast<const char*>(table), size) {
  if (size < kHeaderSize || rest_.substr(0, kMagic.size()) != kMagic) {
    throw Error(ErrorCode::kTokenizerDamaged, label + " is no tokenizer's table." + kAdvice);
  }
  const TableArray<std::uint32_t> header(rest_.substr(kMagic.size()));
  if (header[0] > kVersion) {
    throw Error(ErrorCode::kTokenizerDamaged,
                label + " is a table of version " + std::to_string(header[0]) +
                    ", from a newer sdkgen, and this SDK reads version " +
                    std::to_string(kVersion) +
                    ". Generate the SDK and the table with the same sdkgen.");
  }
  rest_.remove_prefix(kHeaderSize);
  if (header[0] != kVersion || header[1] != crc32_of(rest_)) {
    throw Error(ErrorCode::kTokenizerDamaged,
                label + " is damaged or cut short: its checksum is wrong." + kAdvice);
  }
}

std::string_view TableFields::bytes() {
  const std::size_t size = TableArray<std::uint32_t>(rest_)[0];
  rest_.remove_prefix(sizeof(std::uint32_t));
  if (size > rest_.size()) throw_inconsistent_table();
  const std::string_view field = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return field;
}

}  // namespace sdkgen_core
