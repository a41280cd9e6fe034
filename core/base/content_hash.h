#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace sdkgen_core {

// Names cache entries after their content, at the speed of memory. It is not cryptographic.
class ContentHash {
 public:
  void add(const void* bytes, std::size_t size);
  // 32 hexadecimal digits.
  std::string hex() const;

  static std::string of(std::string_view text);

 private:
  static constexpr std::size_t kBlockSize = 32;
  void add_block(const std::uint8_t* block);

  std::array<std::uint64_t, 4> lanes_{1, 2, 3, 4};
  std::array<std::uint8_t, kBlockSize> tail_{};
  std::uint64_t size_ = 0;
};

}  // namespace sdkgen_core
