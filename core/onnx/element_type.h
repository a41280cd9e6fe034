#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sdkgen_core {

enum class ElementType : std::uint8_t {
  kUndefined = 0,
#define ELEMENT_TYPE(identifier, code, runtime_code, name, bits, kind) k##identifier = (code),
#include "../tables/element_types.def"
#undef ELEMENT_TYPE
};

using Shape = std::vector<std::int64_t>;

// These give kUndefined for what is not in the table.
ElementType element_type_named(std::string_view name);
ElementType element_type_from_code(std::int64_t code);
// ONNX Runtime's C API numbers the newest types in another order than ONNX does.
ElementType element_type_from_runtime_code(int code);
int runtime_code_of(ElementType type);
const char* name_of(ElementType type);
unsigned bits_of(ElementType type);

// Both are empty for a negative dimension or an overflow.
std::optional<std::uint64_t> element_count(const Shape& shape);
std::optional<std::uint64_t> byte_count(ElementType type, const Shape& shape);

std::string format_shape(const Shape& shape);

// For float16 and bfloat16. Narrowing rounds to the nearest value, ties to even.
float half_to_float(ElementType type, std::uint16_t bits);
std::uint16_t float_to_half(ElementType type, float value);

}  // namespace sdkgen_core
