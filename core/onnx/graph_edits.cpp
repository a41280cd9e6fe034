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

std::set<std::string> initializer_names(const std::string& model) {
  const StringBytes bytes(model);
  wire::Reader reader(bytes);
  std::set<std::string> names;
  wire::Range rest{0, model.size()};
  for (wire::Field graph; reader.next(rest, graph);) {
    if (!graph.is_delimited(onnx::model::kGraph)) continue;
    for (wire::Field field; reader.next(graph.payload, field);) {
      if (field.is_delimited(onnx::graph::kInitializer)) {
        names.insert(reader.text_of(field, onnx::tensor::kName));
      }
    }
  }
  return names;
}

}  // namespace

std::string without_repeated_initializers(const std::string& model) {
  return edited(
      model, [names = std::set<std::string>()](wire::Reader& reader, Kind parent,
                                               const wire::Field& field, Kind child) mutable {
        if (child == Kind::kGraph || child == Kind::kNode || child == Kind::kAttribute)
          return Step::kEnter;
        if (parent != Kind::kGraph || child != Kind::kTensor) return Step::kCopy;
        return names.insert(reader.text_of(field, onnx::tensor::kName)).second ? Step::kCopy
                                                                               : Step::kDrop;
      });
}

std::string without_stray_inputs(const std::string& model, std::set<std::string> required) {
  required.merge(initializer_names(model));
  return edited(
      model, [&](wire::Reader& reader, Kind parent, const wire::Field& field, Kind child) {
        if (child == Kind::kGraph) return Step::kEnter;
        const bool is_stray = parent == Kind::kGraph && field.is_delimited(onnx::graph::kInput) &&
                              required.count(reader.text_of(field, onnx::value_info::kName)) == 0;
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
