#include "streamlining.h"

#include <map>
#include <set>
#include <vector>

#include "onnx_fields.h"
#include "onnx_schema.h"

namespace sdkgen_core {
namespace {

using onnx::Kind;
using wire::delimited;
using wire::Field;

// Each is followed by a number that is unique in the model, as the name of a node's output must be.
constexpr const char* kValuePrefix = "sdkgen:";
constexpr const char* kAxesPrefix = "sdkgen:axes";
// With its name. Larger tensors are seldom equal.
constexpr std::uint64_t kLargestToShare = 512;

using Names = std::set<std::string>;

class Streamliner {
 public:
  explicit Streamliner(const std::string& model) : bytes_(model), reader_(bytes_) {}

  // Copies a model or an attribute, with each of its graphs rewritten.
  std::string holder_of_graphs(Kind kind, wire::Range range, const Names& outer) {
    std::string copy;
    for (const Field& field : fields_in(range)) {
      const bool is_graph = onnx::child_of(kind, field).kind == Kind::kGraph;
      copy += is_graph ? delimited(field.number, graph(field.payload, outer))
                       : reader_.text(field.whole);
    }
    return copy;
  }

 private:
  // What is known of the values of one graph.
  struct Values {
    // An inner graph may use any of the names.
    bool has_inner_graph = false;
    // Its inputs and outputs, and all names of the graphs around it. ONNX Runtime may take an outer
    // value for an inner constant of the same name, so that constant must not stand for another.
    Names fixed;
    Names constants;
    std::map<std::string, std::string> new_names;
    // From the bytes of a constant or of a node, without its names, to its value.
    std::map<std::string, std::string> by_content;
    // From a constant to the output of its Identity.
    std::map<std::string, std::string> hidden;

    bool may_replace(const std::string& name) const {
      return !has_inner_graph && !name.empty() && fixed.count(name) == 0;
    }
    std::string now(const std::string& name) const {
      const auto found = new_names.find(name);
      return found == new_names.end() ? name : found->second;
    }
    // False if no earlier value has this content.
    bool merge(const std::string& name, const std::string& content) {
      const auto [first, is_new] = by_content.emplace(content, now(name));
      if (!is_new) new_names[name] = first->second;
      return !is_new;
    }
  };

  std::vector<Field> fields_in(wire::Range range) {
    std::vector<Field> fields;
    for (Field field; reader_.next(range, field);) fields.push_back(field);
    return fields;
  }

  std::string without_name(const Field& tensor) {
    std::string result;
    for (const Field& field : fields_in(tensor.payload)) {
      if (field.number != onnx::tensor::kName) reader_.append(field.whole, result);
    }
    return result;
  }

  bool holds_graph(Kind kind, wire::Range range) {
    for (Field field; reader_.next(range, field);) {
      const Kind child = onnx::child_of(kind, field).kind;
      const bool may_hold = child == Kind::kNode || child == Kind::kAttribute;
      if (child == Kind::kGraph || (may_hold && holds_graph(child, field.payload))) return true;
    }
    return false;
  }

  std::string new_name(const char* prefix) { return prefix + std::to_string(name_count_++); }

  std::string graph(wire::Range range, const Names& outer) {
    const std::vector<Field> fields = fields_in(range);
    Values values;
    values.fixed = outer;
    values.has_inner_graph = holds_graph(Kind::kGraph, range);
    for (const Field& field : fields) {
      if (field.is_delimited(onnx::graph::kInput) || field.is_delimited(onnx::graph::kOutput)) {
        values.fixed.insert(reader_.text_of(field, onnx::value_info::kName));
      }
    }
    std::string copy;
    for (const Field& field : fields) {
      const bool is_repeated =
          field.is_delimited(onnx::graph::kInitializer) && !add_constant(field, values);
      if (!is_repeated && field.number != onnx::graph::kNode) reader_.append(field.whole, copy);
    }
    const Names visible = values.has_inner_graph ? all_names(fields, values) : Names();
    // ONNX Runtime saves each node after those that make its inputs.
    for (const Field& field : fields) {
      if (field.is_delimited(onnx::graph::kNode)) add_node(field, values, visible, copy);
    }
    return copy;
  }

  Names all_names(const std::vector<Field>& graph, const Values& values) {
    Names names = values.fixed;
    names.insert(values.constants.begin(), values.constants.end());
    for (const Field& node : graph) {
      if (!node.is_delimited(onnx::graph::kNode)) continue;
      for (const Field& field : fields_in(node.payload)) {
        if (field.is_delimited(onnx::node::kOutput)) names.insert(reader_.text(field.payload));
      }
    }
    return names;
  }

  // False if an earlier one stands for it.
  bool add_constant(const Field& tensor, Values& values) {
    const std::string name = reader_.text_of(tensor, onnx::tensor::kName);
    values.constants.insert(name);
    return !values.may_replace(name) || tensor.payload.size() > kLargestToShare ||
           !values.merge(name, without_name(tensor));
  }

  void add_node(const Field& node, Values& values, const Names& visible, std::string& graph) {
    using namespace onnx::node;
    const std::string type = reader_.text_of(node, kDomain) + reader_.text_of(node, kOpType);
    std::string content;
    std::string names;
    std::string output;
    unsigned inputs = 0;
    for (const Field& field : fields_in(node.payload)) {
      if (field.is_delimited(kInput)) {
        const std::string input = values.now(reader_.text(field.payload));
        const bool is_axes = inputs++ == 1 && type == "Unsqueeze";
        content += delimited(kInput, is_axes ? hidden(input, values, graph) : input);
      } else if (field.is_delimited(kOutput)) {
        output = reader_.text(field.payload);
        if (values.may_replace(output)) values.new_names[output] = new_name(kValuePrefix);
        names += delimited(kOutput, values.now(output));
      } else if (field.is_delimited(kAttribute)) {
        content +=
            delimited(kAttribute, holder_of_graphs(Kind::kAttribute, field.payload, visible));
      } else {
        reader_.append(field.whole, field.number == kName ? names : content);
      }
    }
    const bool is_piece = (type == "Unsqueeze" || type == "Concat") && values.may_replace(output);
    if (is_piece && values.merge(output, content)) return;
    graph += delimited(onnx::graph::kNode, content + names);
  }

  // Adds the Identity for constant axes to `graph`, at their first use.
  std::string hidden(const std::string& axes, Values& values, std::string& graph) {
    using namespace onnx::node;
    if (values.constants.count(axes) == 0) return axes;
    std::string& name = values.hidden[axes];
    if (!name.empty()) return name;
    name = new_name(kAxesPrefix);
    graph += delimited(onnx::graph::kNode, delimited(kInput, axes) + delimited(kOutput, name) +
                                               delimited(kOpType, "Identity"));
    return name;
  }

  const StringBytes bytes_;
  wire::Reader reader_;
  std::size_t name_count_ = 0;
};

}  // namespace

std::string streamlined(const std::string& model) {
  return Streamliner(model).holder_of_graphs(Kind::kModel, {0, model.size()}, {});
}

bool has_hidden_axes(std::string_view model) {
  return model.find(kAxesPrefix) != std::string_view::npos;
}

}  // namespace sdkgen_core
