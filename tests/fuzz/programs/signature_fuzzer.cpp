// Each line is the declaration of one input.

#include <set>

#include "core/base/text.h"
#include "core/values/signature.h"
#include "support.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sdkgen_core;
  Signature signature("Model");
  for (const std::string_view line : split(text_of(data, size), '\n')) {
    signature.add_input("x", line);
    const Port& port = signature.inputs().back();
    REQUIRE(starts_with(line, port.type));
    REQUIRE(port.element == ElementType::kUndefined || port.type == name_of(port.element));
    for (const Dimension& dimension : port.shape.value_or(std::vector<Dimension>())) {
      const bool has_symbol = dimension.symbol != Dimension::kNoSymbol;
      REQUIRE(dimension.size == Dimension::kFree || (dimension.size >= 0 && !has_symbol));
      REQUIRE(!has_symbol || dimension.symbol < signature.symbols().size());
    }
  }
  const std::vector<std::string>& symbols = signature.symbols();
  REQUIRE(std::set(symbols.begin(), symbols.end()).size() == symbols.size());
  return 0;
}
