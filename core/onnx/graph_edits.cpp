#include "graph_edits.h"

#include "onnx_fields.h"
#include "onnx_schema.h"

namespace sdkgen_core {
namespace {

using onnx::Kind;

enum class Step : std::uint8_t { kCopy, kEnter, kDrop };

// A copy of `rule` sees the fields of each message, so it may remember the earlier ones.
template <typename Rule>
std::string edited(wire::Reader& reader, Kind kind, wire::Range range, const Rule& rule) {
  std::string copy;
  Rule own = rule;
  for (wire::Field field; reader.next(range, field);) {
    const Kind child = onnx::child_of(kind, field).kind;
    const Step step = own(reader, kind, field, child);
    if (step == Step::kCopy) reader.append(field.whole, copy);
    if (step == Step::kEnter) {
      copy += wire::delimited(field.number, edited(reader, child, field.payload, rule));
    }
  }
  return copy;
}

template <typename Rule>
std::string edited(const std::string& model, const Rule& rule) {
  const StringBytes bytes(model);
  wire::Reader reader(bytes);
  return edited(reader, Kind::kModel, {0, model.size()}, rule);
}

std::string name_in(wire::Reader& reader, wire::Range range, onnx::Number number) {
  std::string name;
  for (wire::Field field; reader.next(range, field);) {
    if (field.is_delimited(number)) reader.append(field.payload, name);
  }
  return name;
}

}  // namespace

std::string without_repeated_initializers(const std::string& model) {
  return edited(model, [names = std::set<std::string>()](wire::Reader& reader, Kind parent,
                                                         const wire::Field& field,
                                                         Kind child) mutable {
    if (child == Kind::kGraph || child == Kind::kNode || child == Kind::kAttribute)
      return Step::kEnter;
    if (parent != Kind::kGraph || child != Kind::kTensor) return Step::kCopy;
    return names.insert(name_in(reader, field.payload, onnx::tensor::kName)).second ? Step::kCopy
                                                                                    : Step::kDrop;
  });
}

std::string without_stray_inputs(const std::string& model, std::set<std::string> required) {
  edited(model, [&](wire::Reader& reader, Kind parent, const wire::Field& field, Kind child) {
    if (parent == Kind::kGraph && child == Kind::kTensor) {
      required.insert(name_in(reader, field.payload, onnx::tensor::kName));
    }
    return child == Kind::kGraph ? Step::kEnter : Step::kDrop;
  });
  return edited(model,
                [&](wire::Reader& reader, Kind parent, const wire::Field& field, Kind child) {
                  if (child == Kind::kGraph) return Step::kEnter;
                  const bool is_stray =
                      parent == Kind::kGraph && field.is_delimited(onnx::graph::kInput) &&
                      required.count(name_in(reader, field.payload, onnx::value_info::kName)) == 0;
                  return is_stray ? Step::kDrop : Step::kCopy;
                });
}

std::string without_declared_shapes(const std::string& model) {
  return edited(model, [](wire::Reader&, Kind parent, const wire::Field& field, Kind child) {
    if (child == Kind::kShape) return Step::kDrop;
    const bool is_output = parent == Kind::kGraph && field.number == onnx::graph::kOutput;
    const bool leads_to_shape = child == Kind::kGraph || child == Kind::kType ||
                                child == Kind::kTensorType || (child == Kind::kValue && !is_output);
    return leads_to_shape ? Step::kEnter : Step::kCopy;
  });
}

}  // namespace sdkgen_core
