#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace sdkgen_core {

// SHA-256 as in FIPS 180-4. The NDK has no implementation of its own.
class Sha256 {
 public:
  Sha256();
  void add(const std::uint8_t* bytes, std::size_t size);
  // Ends the message.
  std::string hex();

 private:
  static constexpr std::size_t kBlockSize = 64;
  void add_block();

  std::array<std::uint32_t, 8> state_{};
  std::array<std::uint8_t, kBlockSize> block_{};
  std::uint64_t size_ = 0;
};

}  // namespace sdkgen_core
