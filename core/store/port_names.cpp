#include "port_names.h"

#include <algorithm>
#include <optional>
#include <set>

#include "../base/text.h"
#include "../onnx/model_limits.h"
#include "../onnx/onnx_fields.h"
#include "../onnx/wire.h"

namespace sdkgen_core {
namespace {

using onnx::graph::kInput;

class FileBytes : public Bytes {
 public:
  FileBytes(const File& file, const std::string& label) : file_(file), label_(label) {}
  const std::string& label() const override { return label_; }
  std::uint64_t size() const override { return size_; }
  void read(std::uint64_t offset, void* buffer, std::size_t count) const override {
    file_.read_at(offset, buffer, count);
  }

 private:
  const File& file_;
  const std::string& label_;
  std::uint64_t size_ = file_.status().size;
};

struct PortNames {
  std::set<std::string> inputs;
  std::set<std::string> outputs;
  // Tensors without a default.
  std::set<std::string> required_inputs;
};

// Empty for anything but a plain ONNX graph.
std::optional<PortNames> port_names_of(const Bytes& model) {
  wire::Reader reader(model);
  const auto find = [&](wire::Range message, onnx::Number number) {
    for (wire::Field field; reader.next(message, field);) {
      if (field.is_delimited(number)) return field.payload;
    }
    return wire::Range();
  };
  const auto text_at = [&](wire::Range message, onnx::Number number) {
    const wire::Range range = find(message, number);
    // The load reports a name that is past the limit.
    const std::uint64_t size = std::min(range.size(), limit::kNameBytes.most);
    return reader.text({range.begin, range.begin + size});
  };
  PortNames names;
  std::set<std::string> defaults;
  wire::Range graph = find({0, model.size()}, onnx::model::kGraph);
  for (wire::Field field; reader.next(graph, field);) {
    if (field.is_delimited(onnx::graph::kSparseInitializer)) return std::nullopt;
    if (field.is_delimited(onnx::graph::kInitializer))
      defaults.insert(text_at(field.payload, onnx::tensor::kName));
    if (!field.is_delimited(kInput) && !field.is_delimited(onnx::graph::kOutput)) continue;
    const std::string name = text_at(field.payload, onnx::value_info::kName);
    (field.number == kInput ? names.inputs : names.outputs).insert(name);
    if (field.number == kInput &&
        find(find(field.payload, onnx::value_info::kType), onnx::type::kTensor).size() > 0) {
      names.required_inputs.insert(name);
    }
  }
  if (names.outputs.empty()) return std::nullopt;
  for (const std::string& name : defaults) names.required_inputs.erase(name);
  return names;
}

}  // namespace

void require_port_names(const File& graph, const Signature& signature, const std::string& label) {
  std::optional<PortNames> names;
  try {
    names = port_names_of(FileBytes(graph, label));
  } catch (const wire::Malformed&) {
    return;
  }
  if (!names) return;
  for (const Port& port : signature.inputs()) {
    names->required_inputs.erase(port.name);
    if (port.is_required && names->inputs.count(port.name) == 0) {
      signature.refuse(label, "it has no input " + in_quotes(port.name));
    }
  }
  for (const Port& port : signature.outputs()) {
    if (port.is_required && names->outputs.count(port.name) == 0) {
      signature.refuse(label, "it has no output " + in_quotes(port.name));
    }
  }
  if (!names->required_inputs.empty()) {
    signature.refuse(label,
                     "it also needs the input " + in_quotes(*names->required_inputs.begin()));
  }
}

}  // namespace sdkgen_core
