#include "element_type.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "../base/text.h"

namespace sdkgen_core {
namespace {

struct Row {
  ElementType type;
  int runtime_code;
  const char* name;
  unsigned bits;
};

constexpr Row kRows[] = {
    {ElementType::kUndefined, 0, "undefined", 0},
#define ELEMENT_TYPE(identifier, code, runtime_code, name, bits, kind) \
  {ElementType::k##identifier, runtime_code, name, bits},
#include "../tables/element_types.def"
#undef ELEMENT_TYPE
};

template <typename Predicate>
const Row& row_where(Predicate matches) {
  const Row* found = std::find_if(std::begin(kRows), std::end(kRows), matches);
  return found != std::end(kRows) ? *found : kRows[0];
}

const Row& row_of(ElementType type) {
  return row_where([=](const Row& row) { return row.type == type; });
}

template <typename To, typename From>
To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

std::uint32_t shift_rounding_to_even(std::uint32_t value, unsigned shift) {
  return (value + (1U << (shift - 1)) - 1 + ((value >> shift) & 1U)) >> shift;
}

std::uint32_t float16_magnitude(float magnitude) {
  if (std::isnan(magnitude)) return 0x7E00;
  if (magnitude >= 65520.0F) return 0x7C00;
  if (magnitude < 0x1p-14F) return static_cast<std::uint32_t>(std::nearbyint(magnitude * 0x1p24F));
  constexpr std::uint32_t kExponentBiasDifference = (127U - 15U) << 23U;
  return shift_rounding_to_even(same_bits<std::uint32_t>(magnitude) - kExponentBiasDifference, 13);
}

}  // namespace

ElementType element_type_from_code(std::int64_t code) {
  return row_where([=](const Row& row) { return static_cast<std::int64_t>(row.type) == code; })
      .type;
}

ElementType element_type_from_runtime_code(int code) {
  return row_where([=](const Row& row) { return row.runtime_code == code; }).type;
}

ElementType element_type_named(std::string_view name) {
  return row_where([=](const Row& row) { return row.name == name; }).type;
}

int runtime_code_of(ElementType type) { return row_of(type).runtime_code; }
const char* name_of(ElementType type) { return row_of(type).name; }
unsigned bits_of(ElementType type) { return row_of(type).bits; }

std::optional<std::uint64_t> element_count(const Shape& shape) {
  if (std::any_of(shape.begin(), shape.end(), [](auto size) { return size < 0; })) return {};
  if (std::find(shape.begin(), shape.end(), 0) != shape.end()) return 0;
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    if (__builtin_mul_overflow(count, size, &count)) return {};
  }
  return count;
}

std::optional<std::uint64_t> byte_count(ElementType type, const Shape& shape) {
  const auto count = element_count(shape);
  std::uint64_t bits = 0;
  if (!count || __builtin_mul_overflow(*count, bits_of(type), &bits)) return {};
  return (bits / 8) + (bits % 8 != 0 ? 1 : 0);
}

std::string format_shape(const Shape& shape) {
  std::vector<std::string> sizes;
  for (const std::int64_t size : shape) sizes.push_back(std::to_string(size));
  return "[" + join(sizes, ", ") + "]";
}

float half_to_float(ElementType type, std::uint16_t bits) {
  const std::uint32_t wide = bits;
  if (type == ElementType::kBFloat16) return same_bits<float>(wide << 16U);
  const std::uint32_t exponent = (wide >> 10U) & 0x1FU;
  const std::uint32_t fraction = wide & 0x3FFU;
  const std::uint32_t wide_exponent = exponent == 0x1F ? 0xFF : exponent + 127 - 15;
  const float magnitude = exponent == 0 ? static_cast<float>(fraction) * 0x1p-24F
                                        : same_bits<float>(wide_exponent << 23U | fraction << 13U);
  return (wide & 0x8000U) != 0 ? -magnitude : magnitude;
}

std::uint16_t float_to_half(ElementType type, float value) {
  const auto bits = same_bits<std::uint32_t>(value);
  const std::uint32_t sign = (bits >> 16U) & 0x8000U;
  if (type == ElementType::kFloat16) {
    return static_cast<std::uint16_t>(sign | float16_magnitude(std::fabs(value)));
  }
  return static_cast<std::uint16_t>(std::isnan(value) ? sign | 0x7FC0U
                                                      : shift_rounding_to_even(bits, 16));
}

}  // namespace sdkgen_core
