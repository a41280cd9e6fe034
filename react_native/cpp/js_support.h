#pragma once

#include <jsi/jsi.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/errors.h"

namespace sdkgen_core::react {

namespace jsi = facebook::jsi;

// Ill-formed UTF-8 becomes U+FFFD, so that every engine takes it.
jsi::String js_string(jsi::Runtime& js, std::string_view utf8);
jsi::Array js_strings(jsi::Runtime& js, const std::vector<std::string>& texts);

// Empty if the property is undefined.
std::string text_at(jsi::Runtime& js, const jsi::Object& object, const char* name);
std::vector<std::string> texts_at(jsi::Runtime& js, const jsi::Object& object, const char* name);
jsi::Array array_at(jsi::Runtime& js, const jsi::Object& object, const char* name);

template <typename ItemAt>
jsi::Array js_array(jsi::Runtime& js, std::size_t count, ItemAt item_at) {
  jsi::Array array(js, count);
  for (std::size_t i = 0; i < count; ++i) array.setValueAtIndex(js, i, item_at(i));
  return array;
}

// Makes `{value}` of the body's result, or `{code, message}` of what it throws.
template <typename Body>
jsi::Object reply_of(jsi::Runtime& js, Body body) {
  jsi::Object reply(js);
  try {
    reply.setProperty(js, "value", body());
  } catch (...) {
    const Error error = current_error();
    reply.setProperty(js, "code", static_cast<int>(error.code()));
    reply.setProperty(js, "message", js_string(js, error.what()));
  }
  return reply;
}

template <typename T>
struct Handle : jsi::NativeState {
  explicit Handle(std::shared_ptr<T> held) : target(std::move(held)) {}
  std::shared_ptr<T> target;
};

// An opaque object that keeps `target` alive until it is collected.
template <typename T>
jsi::Object js_handle(jsi::Runtime& js, std::shared_ptr<T> target) {
  jsi::Object object(js);
  object.setNativeState(js, std::make_shared<Handle<T>>(std::move(target)));
  return object;
}

template <typename T>
std::shared_ptr<T> target_of(jsi::Runtime& js, const jsi::Object& handle) {
  if (!handle.hasNativeState<Handle<T>>(js)) {
    throw Error(ErrorCode::kInvalidArgument, "The object was not made by this SDK.");
  }
  return handle.getNativeState<Handle<T>>(js)->target;
}

}  // namespace sdkgen_core::react
