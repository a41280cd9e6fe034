#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../onnx/element_type.h"
#include "../runtime/runtime.h"

namespace sdkgen_core {

enum class ValueKind : std::uint8_t { kTensor, kSequence, kMap };

class Value;
using ValuePtr = std::shared_ptr<Value>;

// A tensor, sequence or map in native memory.
class Value {
 public:
  Value(Owned<OrtValue> value, ValueKind kind, ElementType type)
      : value_(std::move(value)), kind_(kind), type_(type) {}

  // Finds out what ONNX Runtime handed over. Null for an optional without a value.
  static ValuePtr adopt(Owned<OrtValue> value);

  // A tensor of numbers, all zero unless the caller is about to fill it.
  static ValuePtr allocate(ElementType type, const Shape& shape, bool zeroed = true);
  // A tensor over the caller's memory, which `owner` keeps alive.
  static ValuePtr wrap(ElementType type, const Shape& shape, void* bytes, std::uint64_t size,
                       bool is_writable, std::shared_ptr<const void> owner);
  static ValuePtr of_strings(const Shape& shape, std::uint64_t count,
                             const std::function<std::string(std::size_t)>& string_at);
  // `type` is used only if there is no element.
  static ValuePtr sequence(std::vector<ValuePtr> elements, ElementType type);
  static ValuePtr map(const ValuePtr& keys, const ValuePtr& values);

  // Throws unless a tensor of this shape takes exactly `size` bytes.
  static void require_size(ElementType type, const Shape& shape, std::uint64_t size);

  OrtValue* get() const { return value_.get(); }
  ValueKind kind() const { return kind_; }
  // kUndefined unless this is a tensor.
  ElementType type() const { return type_; }
  bool is_writable() const { return is_writable_; }

  const Shape& shape() const { return layout().shape; }
  std::size_t count() const { return layout().count; }
  std::size_t byte_size() const { return layout().byte_size; }
  const std::uint8_t* bytes() const { return layout().bytes; }
  // Throws for a tensor over read-only memory.
  std::uint8_t* writable_bytes() const;

  // The memory that this value keeps, for a garbage collector that cannot see it.
  std::uint64_t estimate_own_bytes() const;

  std::string string_at(std::size_t index) const;

  // A sequence's elements, or a map's keys and then its values. Each is a copy.
  std::size_t part_count() const;
  ValuePtr part(std::size_t index) const;

 private:
  struct Layout {
    Shape shape;
    std::size_t count = 0;
    std::size_t byte_size = 0;
    std::uint8_t* bytes = nullptr;
  };

  // Read on first use, which keeps it out of the cost of a run.
  const Layout& layout() const;

  // Declared first, so that it outlives the value that points into it.
  std::shared_ptr<const void> owner_;
  Owned<OrtValue> value_;
  // Known only for a sequence that was made from its elements.
  std::optional<std::uint64_t> elements_bytes_;
  ValueKind kind_;
  ElementType type_;
  bool is_view_ = false;
  bool is_writable_ = true;
  mutable std::once_flag layout_once_;
  mutable Layout layout_;
};

}  // namespace sdkgen_core
