#pragma once

#include <cstdint>

#include "picture.h"
#include "picture_settings.h"

namespace sdkgen_core {

// How the upright picture's width, or its height, gets into the input.
struct PictureAxis {
  // The pixels that were handed over, and how many they are resized to.
  std::int64_t size = 0;
  std::int64_t resized = 0;
  // The resized pixels that lie inside the input, and where in it the first of them goes.
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t position = 0;
  // Whether memory holds the pixels in the opposite order.
  bool is_reversed = false;
};

struct PictureLayout {
  PictureAxis x;
  PictureAxis y;
  // Whether the rows in memory are the upright picture's columns.
  bool is_transposed = false;
  Placement placement;
};

// The picture must have passed `check_picture`.
PictureLayout lay_out(const Picture& picture, const PictureSettings& settings);

}  // namespace sdkgen_core
