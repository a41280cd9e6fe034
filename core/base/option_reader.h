#pragma once

#include <charconv>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "../tables/options.h"
#include "errors.h"
#include "text.h"

// Reads any group of options from the strings that option_settings.h describes.
namespace sdkgen_core {

inline constexpr const char* kRegenerate =
    " The SDK's files do not belong together. Generate it again, and rebuild the app.";

struct Setting {
  const std::string& option;
  const std::string& name;
  const std::string& value;

  [[noreturn]] void refuse_value() const {
    throw Error(ErrorCode::kInvalidArgument, "The option " + in_quotes(option) + " cannot be " +
                                                 in_quotes(value) + "." + kRegenerate);
  }

  template <typename Number>
  Number number() const {
    Number result{};
    const char* end = value.data() + value.size();
    const auto parsed = std::from_chars(value.data(), end, result);
    if (parsed.ec != std::errc() || parsed.ptr != end) refuse_value();
    return result;
  }

  int position_below(int count) const {
    const int position = number<int>();
    if (position < 0 || position >= count) refuse_value();
    return position;
  }

  template <typename T>
  void assign(T& field) const {
    if constexpr (std::is_enum_v<T>) {
      field = static_cast<T>(position_below(member_count(field)));
    } else if constexpr (std::is_same_v<T, float>) {
      // It travels as its bits, which no locale can misread.
      const auto bits = number<std::int32_t>();
      std::memcpy(&field, &bits, sizeof field);
    } else {
      field = number<T>();
    }
  }
  template <typename T>
  void assign(std::optional<T>& field) const {
    assign(field.emplace());
  }
  void assign(bool& field) const { field = position_below(2) == 1; }
  void assign(std::string& field) const { field = value; }
  void assign(std::vector<std::string>& field) const { field.push_back(value); }
  void assign(Entries& field) const { field.emplace_back(name, value); }
  void assign(NamedSizes& field) const { field.emplace_back(name, number<std::int64_t>()); }
  void assign(std::vector<Provider>& field) const { field.push_back({name, value, {}}); }
};

template <typename Options>
void apply_setting(const Setting& setting, Options& options) {
  bool is_known = false;
  const auto assign_if_named = [&](std::string_view option, auto& field) {
    if (option != setting.option) return;
    setting.assign(field);
    is_known = true;
  };
  for_each_setting(options, assign_if_named);
  if constexpr (std::is_same_v<Options, LoadOptions>) {
    // A provider's own options follow it.
    if (!options.providers.empty()) {
      assign_if_named("providerOption", options.providers.back().options);
    }
  }
  if (!is_known) {
    throw Error(ErrorCode::kInvalidArgument,
                "The native code has no option " + in_quotes(setting.option) + "." + kRegenerate);
  }
}

template <typename Options>
Options options_of(const std::vector<std::string>& settings) {
  Options options;
  for (std::size_t i = 0; i + 2 < settings.size(); i += 3) {
    apply_setting(Setting{settings[i], settings[i + 1], settings[i + 2]}, options);
  }
  return options;
}

}  // namespace sdkgen_core
