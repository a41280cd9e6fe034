#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sdkgen_core {

// As much of JSON as a manifest needs. Numbers, strings and literals are all kept as text.
struct Json {
  // Empty if the text is not JSON, or is far larger or deeper than a manifest.
  static std::optional<Json> parse(std::string_view text);

  // An empty value if there is no such member.
  const Json& operator[](std::string_view member) const;

  std::string key;
  std::string text;
  std::vector<Json> children;
};

}  // namespace sdkgen_core
