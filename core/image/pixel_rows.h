#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "picture.h"
#include "picture_settings.h"

namespace sdkgen_core {

// Pillow's grey for a colour.
inline std::uint8_t luma_of(unsigned red, unsigned green, unsigned blue) {
  return static_cast<std::uint8_t>(((red * 19595) + (green * 38470) + (blue * 7471) + 32768) >> 16);
}

// Reads a rectangle of a picture row by row, as RGB or grey without alpha.
class PixelRows {
 public:
  struct Area {
    std::size_t left;
    std::size_t top;
    std::size_t width;
    std::size_t height;
  };

  // The picture must have passed `check_picture`, and outlive this.
  PixelRows(const Picture& picture, const PictureSettings& settings, Area area);

  // 1 if the picture or the input is grey, else 3.
  std::size_t channels() const { return channels_; }

  // `row` counts from the area's top, and never goes back. The result lasts until the next call.
  const std::uint8_t* read(std::size_t row);

 private:
  const std::uint8_t* stored_row(std::size_t y);
  const std::uint8_t* colour_row(std::size_t y);

  const Picture& picture_;
  PixelColour background_;
  Area area_;
  std::size_t channels_;
  std::vector<std::uint8_t> converted_;
  // What `Picture::read_rows` wrote last.
  std::vector<std::uint8_t> band_;
  std::size_t band_top_ = 0;
  std::size_t band_end_ = 0;
};

}  // namespace sdkgen_core
