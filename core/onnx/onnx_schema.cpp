#include "onnx_schema.h"

namespace sdkgen_core::onnx {
namespace {

struct Table {
  Child children[static_cast<unsigned>(Kind::kLeaf) + 1][kFieldNumbers];
};

constexpr Table kTable = [] {
  Table table{};
#define ONNX_FIELD(parent, number, child, occurs)                                   \
  table.children[static_cast<unsigned>(Kind::k##parent)][number] = {Kind::k##child, \
                                                                    Occurs::k##occurs};
#include "../tables/onnx_schema.def"
#undef ONNX_FIELD
  return table;
}();

}  // namespace

Child child_of(Kind parent, const wire::Field& field) {
  if (field.type != wire::Type::kDelimited || field.number >= kFieldNumbers) return {};
  return kTable.children[static_cast<unsigned>(parent)][field.number];
}

}  // namespace sdkgen_core::onnx
