// Conversions between the core's values and the `WireValue` of bridge.ts.

#pragma once

#include "core/values/value.h"
#include "js_support.h"

namespace sdkgen_core::react {

Shape shape_of(jsi::Runtime& js, const jsi::Array& sizes);

// Null for null. Native memory is shared and the engine's is copied. A tensor is copied into
// `spare` if that is idle and of the same shape, since fresh pages cost more than the copy does.
ValuePtr value_of(jsi::Runtime& js, const jsi::Value& wire, ValuePtr* spare = nullptr);

// A tensor that an output can be written into.
ValuePtr destination_of(jsi::Runtime& js, const jsi::Object& wire);

jsi::Value js_value(jsi::Runtime& js, const ValuePtr& value);

// From float32 to a 16-bit type, or back.
ValuePtr converted_floats(const Value& tensor, ElementType type);

}  // namespace sdkgen_core::react
