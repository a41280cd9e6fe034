#pragma once

#include <cstdint>

#include "wire.h"

// Which message of onnx.proto holds which.
namespace sdkgen_core::onnx {

enum class Kind : std::uint8_t {
  // A number, a text or a field that the table does not list.
  kOther,
  kName,
  // The messages from which a tensor can be reached.
  kModel,
  kTraining,
  kFunction,
  kGraph,
  kNode,
  kAttribute,
  kSparse,
  kTensor,
  // The other messages.
  kOpset,
  kPlace,
  kValue,
  kType,
  kTensorType,
  kListType,
  kMapType,
  kShape,
  kDimension,
  kAnnotation,
  kDevices,
  kSharding,
  kShardedAxis,
  kLeaf,
};

enum class Occurs : std::uint8_t { kOften, kOnce };

struct Child {
  Kind kind = Kind::kOther;
  Occurs occurs = Occurs::kOften;

  bool is_message() const { return kind >= Kind::kModel; }
  bool may_hold_tensor() const { return is_message() && kind <= Kind::kTensor; }
};

// Every field that the table lists has a number below this.
constexpr std::uint32_t kFieldNumbers = 32;

Child child_of(Kind parent, const wire::Field& field);

}  // namespace sdkgen_core::onnx
