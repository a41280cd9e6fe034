#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "picture.h"
#include "row_format.h"

namespace sdkgen_core {

// Converts some columns of a YUV picture to RGB. Each U and V colours the four pixels it covers.
class YuvRows {
 public:
  // The picture must have passed `check_picture`, and outlive this.
  YuvRows(const Picture& picture, std::size_t left, std::size_t width);

  RowFormat format() const { return {3, {0, length_, 2 * length_}, 1, rgb_.size()}; }

  // The result lasts until the next call.
  const std::uint8_t* read(std::size_t y);

 private:
  void read_colours(std::size_t row);

  const Picture& picture_;
  std::size_t left_;
  std::size_t width_;
  // Of each channel below.
  std::size_t length_;
  // A level has two parts. This is the one from Y.
  std::vector<std::uint16_t> greys_;
  // What U and V add to the reds, then to the greens and the blues. Two rows share it.
  std::vector<std::uint16_t> tints_;
  std::optional<std::size_t> tinted_row_;
  std::vector<std::uint8_t> rgb_;
};

}  // namespace sdkgen_core
