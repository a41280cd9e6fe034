#include "value.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "../runtime/tiny_session.h"

namespace sdkgen_core {
namespace {

constexpr ErrorCode kInvalid = ErrorCode::kInvalidArgument;

ONNXTensorElementDataType ort_type(ElementType type) {
  return static_cast<ONNXTensorElementDataType>(runtime_code_of(type));
}

std::string describe(ElementType type, const Shape& shape) {
  return std::string("A ") + name_of(type) + " tensor of shape " + format_shape(shape);
}

std::uint64_t checked_byte_count(ElementType type, const Shape& shape) {
  const auto size = byte_count(type, shape);
  if (!size || *size > PTRDIFF_MAX) {
    throw Error(kInvalid, describe(type, shape) + " has a negative or too large dimension.");
  }
  return *size;
}

Owned<OrtValue> new_tensor(ElementType type, const Shape& shape) {
  checked_byte_count(type, shape);
  OrtValue* tensor = nullptr;
  check(ort().CreateTensorAsOrtValue(default_allocator(), shape.data(), shape.size(),
                                     ort_type(type), &tensor),
        ErrorCode::kOutOfMemory);
  return Owned<OrtValue>(tensor);
}

Owned<OrtValue> combine(const std::vector<ValuePtr>& parts, ONNXType type) {
  std::vector<const OrtValue*> raw;
  raw.reserve(parts.size());
  for (const ValuePtr& part : parts) raw.push_back(part->get());
  OrtValue* combined = nullptr;
  check(ort().CreateValue(raw.data(), raw.size(), type, &combined), kInvalid);
  return Owned<OrtValue>(combined);
}

}  // namespace

ValuePtr Value::adopt(Owned<OrtValue> value) {
  if (!value || query<int>(ort().HasValue, value.get()) == 0) return nullptr;
  const auto type = query<ONNXType>(ort().GetValueType, value.get());
  if (type == ONNX_TYPE_SEQUENCE || type == ONNX_TYPE_MAP) {
    const ValueKind kind = type == ONNX_TYPE_MAP ? ValueKind::kMap : ValueKind::kSequence;
    return std::make_shared<Value>(std::move(value), kind, ElementType::kUndefined);
  }
  const auto info = create<OrtTensorTypeAndShapeInfo>(ort().GetTensorTypeAndShape, value.get());
  const auto element = query<ONNXTensorElementDataType>(ort().GetTensorElementType, info.get());
  return std::make_shared<Value>(std::move(value), ValueKind::kTensor,
                                 element_type_from_runtime_code(element));
}

ValuePtr Value::allocate(ElementType type, const Shape& shape, bool zeroed) {
  if (bits_of(type) == 0) throw Error(kInvalid, describe(type, shape) + " has no raw bytes.");
  auto tensor = std::make_shared<Value>(new_tensor(type, shape), ValueKind::kTensor, type);
  if (zeroed) std::fill_n(tensor->writable_bytes(), tensor->byte_size(), 0);
  return tensor;
}

void Value::require_size(ElementType type, const Shape& shape, std::uint64_t size) {
  const std::uint64_t needed = checked_byte_count(type, shape);
  if (needed == size) return;
  const std::uint64_t unit = size % std::max(1U, bits_of(type) / 8) == 0 ? bits_of(type) / 8 : 0;
  const auto amount = [&](std::uint64_t bytes) {
    return unit > 0 ? std::to_string(bytes / unit) + " elements" : std::to_string(bytes) + " bytes";
  };
  throw Error(kInvalid,
              describe(type, shape) + " takes " + amount(needed) + ", not " + amount(size) + ".");
}

ValuePtr Value::wrap(ElementType type, const Shape& shape, void* bytes, std::uint64_t size,
                     bool is_writable, std::shared_ptr<const void> owner) {
  require_size(type, shape, size);
  if (size == 0) return allocate(type, shape);
  const unsigned alignment = std::max(1U, bits_of(type) / 8);
  if (bytes == nullptr || reinterpret_cast<std::uintptr_t>(bytes) % alignment != 0) {
    throw Error(kInvalid, describe(type, shape) + " needs memory that starts at a multiple of " +
                              std::to_string(alignment) + " bytes. Copy the values instead.");
  }
  OrtValue* raw = nullptr;
  check(ort().CreateTensorWithDataAsOrtValue(runtime().cpu_memory, bytes,
                                             static_cast<std::size_t>(size), shape.data(),
                                             shape.size(), ort_type(type), &raw),
        kInvalid);
  auto tensor = std::make_shared<Value>(Owned<OrtValue>(raw), ValueKind::kTensor, type);
  tensor->owner_ = std::move(owner);
  tensor->is_view_ = true;
  tensor->is_writable_ = is_writable;
  return tensor;
}

ValuePtr Value::of_strings(const Shape& shape, std::uint64_t count,
                           const std::function<std::string(std::size_t)>& string_at) {
  if (element_count(shape) != count) {
    throw Error(kInvalid, describe(ElementType::kString, shape) + " cannot hold exactly " +
                              std::to_string(count) + " strings.");
  }
  Owned<OrtValue> tensor = new_tensor(ElementType::kString, shape);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string text = string_at(i);
    text.copy(query<char*>(ort().GetResizedStringTensorElementBuffer, tensor.get(), i, text.size()),
              text.size());
  }
  auto value = std::make_shared<Value>(std::move(tensor), ValueKind::kTensor, ElementType::kString);
  // Rewriting a string moves its memory, under any thread that is reading it.
  value->is_writable_ = false;
  return value;
}

ValuePtr Value::sequence(std::vector<ValuePtr> elements, ElementType type) {
  for (ValuePtr& element : elements) {
    if (!element->is_view_) continue;
    // ONNX Runtime shares an element's memory with later sequences, which outlive its owner.
    ValuePtr copy = allocate(element->type(), element->shape(), false);
    std::copy_n(element->bytes(), element->byte_size(), copy->writable_bytes());
    element = std::move(copy);
  }
  std::uint64_t bytes = 0;
  for (const ValuePtr& element : elements) bytes += element->estimate_own_bytes();
  ValuePtr made =
      adopt(elements.empty() ? empty_sequence(type) : combine(elements, ONNX_TYPE_SEQUENCE));
  made->elements_bytes_ = bytes;
  return made;
}

ValuePtr Value::map(const ValuePtr& keys, const ValuePtr& values) {
  return adopt(combine({keys, values}, ONNX_TYPE_MAP));
}

const Value::Layout& Value::layout() const {
  if (kind_ != ValueKind::kTensor) throw Error(kInvalid, "The value is not a tensor.");
  std::call_once(layout_once_, [this] {
    const auto info = create<OrtTensorTypeAndShapeInfo>(ort().GetTensorTypeAndShape, get());
    layout_.shape.resize(query<std::size_t>(ort().GetDimensionsCount, info.get()));
    check(ort().GetDimensions(info.get(), layout_.shape.data(), layout_.shape.size()));
    layout_.count = static_cast<std::size_t>(element_count(layout_.shape).value_or(0));
    layout_.byte_size = static_cast<std::size_t>(checked_byte_count(type_, layout_.shape));
    if (layout_.byte_size > 0) {
      layout_.bytes = static_cast<std::uint8_t*>(query<void*>(ort().GetTensorMutableData, get()));
    }
  });
  return layout_;
}

std::uint8_t* Value::writable_bytes() const {
  if (!is_writable_) throw Error(kInvalid, "The tensor's memory is read-only.");
  return layout().bytes;
}

std::uint64_t Value::estimate_own_bytes() const {
  if (elements_bytes_) return *elements_bytes_;
  if (kind_ != ValueKind::kTensor) {
    // A part can be measured only by copying it, so each stands for those up to the next sample.
    constexpr std::size_t kMostSamples = 4;
    const std::size_t parts = part_count();
    const std::size_t step = (parts + kMostSamples - 1) / kMostSamples;
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < parts; i += step) {
      bytes += std::min(step, parts - i) * part(i)->estimate_own_bytes();
    }
    return bytes;
  }
  if (type_ == ElementType::kString) {
    return query<std::size_t>(ort().GetStringTensorDataLength, get()) +
           (count() * sizeof(std::string));
  }
  return is_view_ ? 0 : byte_size();
}

std::string Value::string_at(std::size_t index) const {
  std::size_t size = 0;
  check(ort().GetStringTensorElementLength(get(), index, &size), kInvalid);
  std::string text(size, '\0');
  check(ort().GetStringTensorElement(get(), size, index, text.data()), kInvalid);
  return text;
}

std::size_t Value::part_count() const { return query<std::size_t>(ort().GetValueCount, get()); }

ValuePtr Value::part(std::size_t index) const {
  if (index >= part_count()) {
    throw Error(kInvalid, "There is no element " + std::to_string(index) + " among " +
                              std::to_string(part_count()) + ".");
  }
  return adopt(
      create<OrtValue>(ort().GetValue, get(), static_cast<int>(index), default_allocator()));
}

}  // namespace sdkgen_core
