#pragma once

#include <array>
#include <cstddef>

namespace sdkgen_core {

// Where the levels are in the bytes of a row, so that most rows can be resized where they lie.
struct RowFormat {
  // 1 for grey, or 3.
  std::size_t channels = 1;
  // The first pixel's red, green and blue.
  std::array<std::size_t, 3> starts{};
  // From one pixel to the next.
  std::size_t step = 1;
  std::size_t size = 0;
};

// GCC at -O2 uses vector instructions only in a loop of a fixed length, so long loops go by blocks.
constexpr std::size_t kBlock = 16;

constexpr std::size_t in_whole_blocks(std::size_t count) {
  return (count + kBlock - 1) / kBlock * kBlock;
}

}  // namespace sdkgen_core
