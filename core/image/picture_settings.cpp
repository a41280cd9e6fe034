#include "picture_settings.h"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "../base/errors.h"
#include "../base/text.h"

namespace sdkgen_core {
namespace {

[[noreturn]] void refuse(std::string_view member) {
  throw Error(ErrorCode::kInternal, "The description of a picture input has no valid " +
                                        in_quotes(member) + ". Generate the SDK again.");
}

std::int64_t number(const Json& description, std::string_view member, std::uint64_t least) {
  const auto value = parse_unsigned(description[member].text);
  if (!value || *value < least || *value > INT32_MAX) refuse(member);
  return static_cast<std::int64_t>(*value);
}

// `names` are in the enum's order.
template <typename Enum>
Enum choice(const Json& description, std::string_view member,
            std::initializer_list<std::string_view> names) {
  const auto* found = std::find(names.begin(), names.end(), description[member].text);
  if (found == names.end()) refuse(member);
  return static_cast<Enum>(found - names.begin());
}

PixelColour colour(const Json& description, std::string_view member) {
  PixelColour levels{};
  const auto& given = description[member].children;
  if (given.size() != levels.size()) refuse(member);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const auto level = parse_unsigned(given[i].text);
    if (!level || *level > UINT8_MAX) refuse(member);
    levels[i] = static_cast<std::uint8_t>(*level);
  }
  return levels;
}

}  // namespace

PictureSettings::PictureSettings(const Json& description)
    : width(number(description, "width", 1)),
      height(number(description, "height", 1)),
      has_batch(description["has_batch"].text == "true"),
      channels(choice<Channels>(description, "channels", {"rgb", "bgr", "grey"})),
      fit(choice<Fit>(description, "fit", {"stretch", "crop", "letterbox"})),
      shorter_side(number(description, "shorter_side", 0)),
      resized_width(number(description, "resized_width", 0)),
      resized_height(number(description, "resized_height", 0)),
      is_centred(description["anchor"].text == "center"),
      fill(colour(description, "fill")),
      background(colour(description, "background")),
      filter(choice<Filter>(description, "filter", {"nearest", "bilinear", "bicubic"})) {}

}  // namespace sdkgen_core
