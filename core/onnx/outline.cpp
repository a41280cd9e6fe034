#include "outline.h"

#include <optional>

#include "../base/errors.h"
#include "file_kind.h"
#include "model_limits.h"
#include "onnx_fields.h"
#include "wire.h"

namespace sdkgen_core {
namespace {

[[noreturn]] void refuse_as_truncated(const Bytes& model, const std::string& needs) {
  throw Error(ErrorCode::kFileTruncated, model.label() + " is cut short: it has " +
                                             std::to_string(model.size()) + " bytes and needs " +
                                             needs + ". Download or copy it again.");
}

}  // namespace

void check_outline(const Bytes& model) {
  wire::Reader reader(model);
  wire::Range rest{0, model.size()};
  std::uint64_t count = 0;
  bool versioned = false;
  bool has_graph = false;
  bool has_opset = false;
  std::optional<std::uint64_t> needed_end;
  try {
    for (wire::Field field; reader.next(rest, field);) {
      limit::kTopLevelFields.check(++count, model.label());
      versioned |= field.is_varint(onnx::model::kIrVersion) && field.varint < 100;
      has_graph |= field.is_delimited(onnx::model::kGraph);
      has_opset |= field.is_delimited(onnx::model::kOpsetImport);
    }
  } catch (const wire::Malformed& malformed) {
    needed_end = malformed.needed_end;
  }
  if (versioned && has_graph && has_opset && !needed_end) return;
  refuse_known_other_kinds(model);
  if (versioned && needed_end && *needed_end > 0) {
    refuse_as_truncated(model, "at least " + std::to_string(*needed_end));
  }
  if (versioned && has_graph && !needed_end) refuse_as_truncated(model, "more");
  refuse_as_damaged(model, has_graph ? "its end is damaged" : "it holds no graph");
}

void refuse_as_damaged(const Bytes& model, const std::string& why) {
  throw Error(ErrorCode::kNotAModel, model.label() + " is not an ONNX model: " + why +
                                         ". Check the location, or download it again.");
}

}  // namespace sdkgen_core
