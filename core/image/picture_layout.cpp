#include "picture_layout.h"

#include <algorithm>
#include <cmath>

namespace sdkgen_core {
namespace {

using Fit = PictureSettings::Fit;

struct Size {
  std::int64_t width;
  std::int64_t height;
};

void turn_upright(const Picture& picture, PictureLayout& layout) {
  const std::int64_t exif = picture.orientation;
  layout.is_transposed = exif >= 5;
  layout.x.is_reversed = exif == 2 || exif == 3 || exif == 6 || exif == 7;
  layout.y.is_reversed = exif == 3 || exif == 4 || exif == 7 || exif == 8;
  for (std::int64_t turns = ((picture.rotation / 90 % 4) + 4) % 4; turns > 0; --turns) {
    // A quarter turn clockwise brings the bottom to the left, and the left to the top.
    std::swap(layout.x.is_reversed, layout.y.is_reversed);
    layout.x.is_reversed = !layout.x.is_reversed;
    layout.is_transposed = !layout.is_transposed;
  }
  if (picture.is_mirrored) layout.x.is_reversed = !layout.x.is_reversed;
}

// The smallest size with the picture's proportions that covers `area`. It rounds down, as
// transformers does.
Size covering(Size picture, Size area) {
  if (area.width * picture.height >= area.height * picture.width) {
    return {area.width, area.width * picture.height / picture.width};
  }
  return {area.height * picture.width / picture.height, area.height};
}

// The largest that fits inside `area`. It rounds to the nearest even, as Ultralytics does.
Size fitting(Size picture, Size area) {
  const auto width = static_cast<double>(picture.width);
  const auto height = static_cast<double>(picture.height);
  const double ratio =
      std::min(static_cast<double>(area.width) / width, static_cast<double>(area.height) / height);
  return {std::max<std::int64_t>(1, std::llrint(width * ratio)),
          std::max<std::int64_t>(1, std::llrint(height * ratio))};
}

Size resized_size(Size picture, const PictureSettings& settings) {
  const Size input{settings.width, settings.height};
  if (settings.fit == Fit::kStretch) return input;
  if (settings.fit == Fit::kLetterbox) return fitting(picture, input);
  if (settings.resized_width > 0) return {settings.resized_width, settings.resized_height};
  const std::int64_t side = settings.shorter_side;
  return covering(picture, side > 0 ? Size{side, side} : input);
}

// Where the resized picture starts, which is before the input if it is cropped.
std::int64_t offset_of(std::int64_t resized, std::int64_t input, const PictureSettings& settings) {
  const std::int64_t spare = input - resized;
  if (settings.fit == Fit::kLetterbox) return settings.is_centred ? spare / 2 : 0;
  // transformers gives an odd pixel to the end when it crops, and to the start when it pads.
  return spare > 0 ? (spare + 1) / 2 : spare / 2;
}

void place(PictureAxis& axis, std::int64_t resized, std::int64_t input, std::int64_t offset) {
  axis.resized = resized;
  axis.first = std::max<std::int64_t>(0, -offset);
  axis.count = std::min(resized, input);
  axis.position = std::max<std::int64_t>(0, offset);
}

}  // namespace

PictureLayout lay_out(const Picture& picture, const PictureSettings& settings) {
  PictureLayout layout;
  turn_upright(picture, layout);
  const auto upright = [&](std::int64_t width, std::int64_t height) {
    return layout.is_transposed ? Size{height, width} : Size{width, height};
  };
  const Size given = upright(picture.width, picture.height);
  const Size original =
      picture.original_width > 0 ? upright(picture.original_width, picture.original_height) : given;
  // By the original's proportions, so that a decoder's rounding does not move the picture.
  const Size resized = resized_size(original, settings);
  const std::int64_t left = offset_of(resized.width, settings.width, settings);
  const std::int64_t top = offset_of(resized.height, settings.height, settings);

  layout.x.size = given.width;
  layout.y.size = given.height;
  place(layout.x, resized.width, settings.width, left);
  place(layout.y, resized.height, settings.height, top);
  layout.placement = {original.width,
                      original.height,
                      static_cast<double>(resized.width) / static_cast<double>(original.width),
                      static_cast<double>(resized.height) / static_cast<double>(original.height),
                      static_cast<double>(left),
                      static_cast<double>(top)};
  return layout;
}

}  // namespace sdkgen_core
