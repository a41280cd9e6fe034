#pragma once

#include <array>
#include <cstdint>

#include "../base/json.h"

namespace sdkgen_core {

// Red, green and blue.
using PixelColour = std::array<std::uint8_t, 3>;

// How a picture becomes an input's levels. `PictureInput` in sdkgen/tasks/spec.py explains each.
struct PictureSettings {
  enum class Fit : std::uint8_t { kStretch, kCrop, kLetterbox };
  enum class Filter : std::uint8_t { kNearest, kBilinear, kBicubic };
  enum class Channels : std::uint8_t { kRgb, kBgr, kGrey };

  explicit PictureSettings(const Json& description);

  std::int64_t width;
  std::int64_t height;
  bool has_batch;
  Channels channels;
  Fit fit;
  // The size before a crop. Each is zero if it is not set.
  std::int64_t shorter_side;
  std::int64_t resized_width;
  std::int64_t resized_height;
  bool is_centred;
  PixelColour fill;
  PixelColour background;
  Filter filter;
};

}  // namespace sdkgen_core
