#include "small_graph.h"

#include <string>

#include "../base/text.h"
#include "../runtime/session_options.h"

namespace sdkgen_core {
namespace {

constexpr const char* kOutputName = "result";

std::string bytes_of_hex(std::string_view hex) {
  constexpr int kBase = 16;
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(parse_unsigned(hex.substr(i, 2), kBase).value_or(0));
  }
  return bytes;
}

}  // namespace

SmallGraph::SmallGraph(std::string_view hex) {
  LoadOptions options;
  options.intra_op_threads = 1;
  options.optimization = OptimizationLevel::kDisabled;
  options.memory_pattern = false;
  // What a step allocates is small and short-lived, and an arena would keep it for good.
  options.arena = false;
  const std::string bytes = bytes_of_hex(hex);
  OrtSession* session = nullptr;
  try {
    check(ort().CreateSessionFromArray(runtime().environment, bytes.data(), bytes.size(),
                                       make_session_options(options).get(), &session),
          ErrorCode::kLoadFailed);
  } catch (const Error& error) {
    throw Error(error.code(), std::string("ONNX Runtime cannot load a step of the model's task: ") +
                                  error.what() +
                                  " A reduced build needs the ONNX format, and the operators that "
                                  "`sdkgen inspect --operators` lists.");
  }
  session_.reset(session);
  const auto count = query<std::size_t>(ort().SessionGetInputCount, session);
  for (std::size_t i = 0; i < count; ++i) {
    input_names_.push_back(
        take_string(query<char*>(ort().SessionGetInputName, session, i, default_allocator())));
  }
}

ValuePtr SmallGraph::run(const std::vector<ValuePtr>& inputs) const {
  std::vector<const char*> names;
  std::vector<const OrtValue*> values;
  for (std::size_t i = 0; i < input_names_.size(); ++i) {
    names.push_back(input_names_[i].c_str());
    values.push_back(inputs.at(i)->get());
  }
  OrtValue* result = nullptr;
  check(ort().Run(session_.get(), nullptr, names.data(), values.data(), values.size(), &kOutputName,
                  1, &result),
        ErrorCode::kRunFailed);
  return Value::adopt(Owned<OrtValue>(result));
}

}  // namespace sdkgen_core
