#include "census.h"

#include <bitset>

#include "model_limits.h"
#include "onnx_fields.h"
#include "onnx_schema.h"

namespace sdkgen_core {
namespace {

using onnx::Kind;
using wire::Field;
using wire::Range;

class Census {
 public:
  explicit Census(const Bytes& model) : model_(model), reader_(model) {}

  void take() {
    message(Kind::kModel, {0, model_.size()}, 1);
    check(limit::kSkeletonBytes, model_.size() - plain_bytes_);
  }

 private:
  void check(const Limit& bound, std::uint64_t count) const { bound.check(count, model_.label()); }

  void message(Kind kind, Range range, std::uint64_t depth) {
    std::bitset<onnx::kFieldNumbers> seen;
    std::uint64_t rank = 0;
    for (Field field; reader_.next(range, field);) {
      if (kind == Kind::kTensor) tensor_field(field, rank);
      if (field.type != wire::Type::kDelimited) continue;
      const onnx::Child child = onnx::child_of(kind, field);
      if (!child.is_message()) {
        check(limit::kStrings, ++strings_);
        if (child.kind == Kind::kName) check(limit::kNameBytes, field.payload.size());
        continue;
      }
      if (child.occurs == onnx::Occurs::kOnce && seen[field.number]) {
        throw wire::Malformed(field.whole.begin, 0);
      }
      seen[field.number] = true;
      check(limit::kMessages, ++messages_);
      check(limit::kNesting, depth + 1);
      if (child.kind == Kind::kNode) check(limit::kNodes, ++nodes_);
      if (child.kind == Kind::kTensor) check(limit::kTensors, ++tensors_);
      if (child.kind == Kind::kDimension) check(limit::kRank, ++rank);
      message(child.kind, field.payload, depth + 1);
    }
  }

  void tensor_field(const Field& field, std::uint64_t& rank) {
    using namespace onnx::tensor;
    if (field.is_varint(kDims)) {
      check(limit::kRank, ++rank);
    } else if (field.is_delimited(kDims)) {
      for (Range dims = field.payload; dims.size() > 0; reader_.varint(dims)) {
        check(limit::kRank, ++rank);
      }
    } else if (field.is_varint(kDataLocation) && field.varint > kLocationExternal) {
      // Protobuf cuts such a number short or ignores it, so the tensor might be external unseen.
      throw wire::Malformed(field.whole.begin, 0);
    } else if (field.payload.size() >= kSmallestLarge &&
               (field.number == kRawData || field.number == kFloatData ||
                field.number == kDoubleData)) {
      plain_bytes_ += field.payload.size();
    }
  }

  const Bytes& model_;
  wire::Reader reader_;
  std::uint64_t messages_ = 0;
  std::uint64_t nodes_ = 0;
  std::uint64_t tensors_ = 0;
  std::uint64_t strings_ = 0;
  std::uint64_t plain_bytes_ = 0;
};

}  // namespace

void take_census(const Bytes& model) { Census(model).take(); }

}  // namespace sdkgen_core
