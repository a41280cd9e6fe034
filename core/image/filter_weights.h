#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "picture_layout.h"

namespace sdkgen_core {

// Which pixels make each resized pixel along one axis, with the weights that Pillow gives them.
// Both are in the order of memory, also where the upright picture has them reversed.
struct FilterWeights {
  // The weights of a resized pixel add up to 1 << kBits.
  static constexpr int kBits = 22;

  struct Window {
    // Counted from `FilterWeights::first`.
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t first_weight = 0;
  };

  FilterWeights(const PictureAxis& axis, PictureSettings::Filter filter);

  // The pixels that the windows span. A crop leaves out the others.
  std::size_t first = 0;
  std::size_t count = 0;
  // Neither their starts nor their ends ever go back.
  std::vector<Window> windows;
  std::vector<std::int32_t> weights;
};

}  // namespace sdkgen_core
