#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "picture.h"
#include "picture_settings.h"
#include "row_format.h"
#include "yuv_rows.h"

namespace sdkgen_core {

// Pillow's grey for a colour.
inline std::uint8_t luma_of(unsigned red, unsigned green, unsigned blue) {
  return static_cast<std::uint8_t>(((red * 19595) + (green * 38470) + (blue * 7471) + 32768) >> 16);
}

// Reads a rectangle of a picture row by row, as opaque colours or greys.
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

  // Grey if the picture or the input is.
  RowFormat format() const { return greys_.empty() ? own_ : RowFormat{1, {}, 1, area_.width}; }

  // `row` counts from the area's top, and never goes back. The result lasts until the next call.
  const std::uint8_t* read(std::size_t row);

 private:
  const std::uint8_t* stored_row(std::size_t y);
  const std::uint8_t* opaque(const std::uint8_t* pixels);
  const std::uint8_t* grey(const std::uint8_t* colours);

  const Picture& picture_;
  PixelColour background_;
  Area area_;
  // Of a row before it is made grey.
  RowFormat own_;
  std::optional<YuvRows> yuv_;
  std::vector<std::uint8_t> blended_;
  // Empty unless colours have to become greys.
  std::vector<std::uint8_t> greys_;
  // What `Picture::read_rows` wrote last.
  std::vector<std::uint8_t> band_;
  std::size_t band_top_ = 0;
  std::size_t band_end_ = 0;
};

}  // namespace sdkgen_core
