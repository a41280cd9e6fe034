#pragma once

#include <cstdint>

#include "core/values/value.h"
#include "js_support.h"

namespace sdkgen_core::react {

// An ArrayBuffer over the tensor's own memory, which it keeps alive.
jsi::ArrayBuffer js_buffer(jsi::Runtime& js, const ValuePtr& tensor);

// The bytes of a typed array.
struct View {
  std::uint8_t* bytes = nullptr;
  std::size_t size = 0;
  // Set if the bytes came from `js_buffer`. Otherwise they belong to the engine, which frees them
  // without warning when JavaScript reloads, so no other thread may touch them.
  ValuePtr owner;
};

View view_of(jsi::Runtime& js, const jsi::Object& typed_array);

}  // namespace sdkgen_core::react
