#include "graph_edits.h"

#include <cstring>
#include <set>

#include "onnx_fields.h"
#include "onnx_schema.h"

namespace sdkgen_core {
namespace {

using onnx::Kind;

class StringBytes : public Bytes {
 public:
  explicit StringBytes(const std::string& text) : text_(text) {}
  const std::string& label() const override { return label_; }
  std::uint64_t size() const override { return text_.size(); }
  void read(std::uint64_t offset, void* buffer, std::size_t count) const override {
    std::memcpy(buffer, text_.data() + offset, count);
  }

 private:
  const std::string& text_;
  const std::string label_;
};

std::string copy_without_shapes(wire::Reader& reader, Kind kind, wire::Range range) {
  std::string copy;
  for (wire::Field field; reader.next(range, field);) {
    const Kind child = onnx::child_of(kind, field).kind;
    const bool is_output = kind == Kind::kGraph && field.number == onnx::graph::kOutput;
    const bool leads_to_shape = child == Kind::kGraph || child == Kind::kType ||
                                child == Kind::kTensorType || (child == Kind::kValue && !is_output);
    if (leads_to_shape) {
      copy += wire::delimited(field.number, copy_without_shapes(reader, child, field.payload));
    } else if (child != Kind::kShape) {
      reader.append(field.whole, copy);
    }
  }
  return copy;
}

std::string name_of_tensor(wire::Reader& reader, wire::Range range) {
  std::string name;
  for (wire::Field field; reader.next(range, field);) {
    if (field.is_delimited(onnx::tensor::kName)) reader.append(field.payload, name);
  }
  return name;
}

std::string copy_without_repeats(wire::Reader& reader, Kind kind, wire::Range range) {
  std::string copy;
  std::set<std::string> names;
  for (wire::Field field; reader.next(range, field);) {
    const Kind child = onnx::child_of(kind, field).kind;
    const bool is_initializer = kind == Kind::kGraph && child == Kind::kTensor;
    if (child == Kind::kGraph || child == Kind::kNode || child == Kind::kAttribute) {
      copy += wire::delimited(field.number, copy_without_repeats(reader, child, field.payload));
    } else if (!is_initializer || names.insert(name_of_tensor(reader, field.payload)).second) {
      reader.append(field.whole, copy);
    }
  }
  return copy;
}

}  // namespace

std::string without_repeated_initializers(const std::string& model) {
  const StringBytes bytes(model);
  wire::Reader reader(bytes);
  return copy_without_repeats(reader, Kind::kModel, {0, model.size()});
}

std::string without_declared_shapes(const std::string& model) {
  const StringBytes bytes(model);
  wire::Reader reader(bytes);
  return copy_without_shapes(reader, Kind::kModel, {0, model.size()});
}

}  // namespace sdkgen_core
