#include "tiny_session.h"

#include <atomic>
#include <system_error>

#include "../onnx/onnx_fields.h"
#include "../onnx/wire.h"

namespace sdkgen_core {
namespace {

constexpr const char* kOutputName = "y";

Owned<OrtSession> session_of_empty_sequence(ElementType type) {
  using wire::delimited;
  constexpr std::uint64_t kIrVersion = 8;
  constexpr std::uint64_t kOpset = 13;
  std::string dtype = delimited(onnx::attribute::kName, "dtype");
  wire::put_varint_field(dtype, onnx::attribute::kInt, static_cast<std::uint64_t>(type));
  wire::put_varint_field(dtype, onnx::attribute::kType, onnx::attribute::kTypeInt);
  const std::string node = delimited(onnx::node::kOutput, kOutputName) +
                           delimited(onnx::node::kOpType, "SequenceEmpty") +
                           delimited(onnx::node::kAttribute, dtype);
  const std::string graph =
      delimited(onnx::graph::kNode, node) + delimited(onnx::graph::kName, "empty") +
      delimited(onnx::graph::kOutput, delimited(onnx::value_info::kName, kOutputName));
  std::string opset;
  wire::put_varint_field(opset, onnx::opset::kVersion, kOpset);
  std::string model;
  wire::put_varint_field(model, onnx::model::kIrVersion, kIrVersion);
  model += delimited(onnx::model::kGraph, graph) + delimited(onnx::model::kOpsetImport, opset);

  const auto options = create<OrtSessionOptions>(ort().CreateSessionOptions);
  check(ort().SetIntraOpNumThreads(options.get(), 1));
  // A reduced build may lack the operator, which is for the caller to report.
  check(ort().SetSessionLogSeverityLevel(options.get(), ORT_LOGGING_LEVEL_FATAL));
  OrtSession* session = nullptr;
  check(ort().CreateSessionFromArray(runtime().environment, model.data(), model.size(),
                                     options.get(), &session),
        ErrorCode::kInvalidArgument);
  return Owned<OrtSession>(session);
}

}  // namespace

Owned<OrtValue> empty_sequence(ElementType type) {
  const auto session = session_of_empty_sequence(type);
  return create<OrtValue>(ort().Run, session.get(), nullptr, nullptr, nullptr, 0U, &kOutputName,
                          1U);
}

std::future<void> start_building_kernel_tables() {
  static std::atomic<bool> has_started{false};
  if (has_started.exchange(true)) return {};
  try {
    return std::async(std::launch::async, [] { session_of_empty_sequence(ElementType::kFloat32); });
  } catch (const std::system_error&) {
    // Without a thread, the model's own session builds them.
    return {};
  }
}

}  // namespace sdkgen_core
