#include "skeleton.h"

#include <algorithm>
#include <new>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "../base/text.h"
#include "../base/utf8.h"
#include "census.h"
#include "element_type.h"
#include "model_limits.h"
#include "onnx_fields.h"
#include "onnx_schema.h"
#include "outline.h"

namespace sdkgen_core {
namespace {

using onnx::Kind;
using wire::Field;
using wire::Range;

// Shape inference reads index tensors.
std::uint64_t smallest_mapped_size(ElementType type) {
  const bool is_index = type == ElementType::kInt64 || type == ElementType::kInt32;
  return is_index ? 65536 : onnx::tensor::kSmallestLarge;
}

// Whether the operator, or the one that it is fused into, may repack a constant input.
bool may_pack(std::string_view domain, std::string_view op) {
  if (!domain.empty() && domain != "ai.onnx") {
    return op != "GatherBlockQuantized" && op != "EmbedLayerNormalization";
  }
  constexpr std::string_view kPacking[] = {
      "MatMul", "Gemm", "MatMulInteger", "QLinearMatMul",    "Conv",     "QLinearConv",
      "LSTM",   "GRU",  "ConvTranspose", "DequantizeLinear", "Transpose"};
  return std::find(std::begin(kPacking), std::end(kPacking), op) != std::end(kPacking);
}

// Whether the operator is known not to read this input's packed form before its first run.
// MatMulNBits does read the scales that it has widened.
bool only_writes_packed(std::string_view op, unsigned input) {
  constexpr std::string_view kPlain[] = {"MatMul",
                                         "FusedMatMul",
                                         "Gemm",
                                         "FusedGemm",
                                         "MatMulInteger",
                                         "MatMulIntegerToFloat",
                                         "DynamicQuantizeMatMul",
                                         "QLinearMatMul",
                                         "QGemm",
                                         "DequantizeLinear",
                                         "Transpose"};
  return std::find(std::begin(kPlain), std::end(kPlain), op) != std::end(kPlain) ||
         (op == "MatMulNBits" && input == 1);
}

// For tied embeddings, and for those inputs of packing operators that are known to stay.
bool uses_in_place(std::string_view op, unsigned input) {
  return op == "Gather" || op == "GatherBlockQuantized" || op == "GroupQueryAttention" ||
         (op == "MatMulNBits" && input > 1);
}

// Half weights are widened for operators that lack a half kernel. On x86, the weights of
// two-dimensional convolutions get another layout.
std::uint64_t rewritten_size(ElementType type, [[maybe_unused]] const Shape& shape,
                             std::uint64_t size) {
#if defined(__x86_64__) || defined(__i386__)
  if (type == ElementType::kFloat32 && shape.size() == 4) return size;
#endif
  return type == ElementType::kFloat16 || type == ElementType::kBFloat16 ? 2 * size : 0;
}

// Whether the field's payload is the tensor's memory, byte for byte.
bool holds_plain_values(const Field& field, ElementType type) {
  return field.is_delimited(onnx::tensor::kRawData) ||
         (field.is_delimited(onnx::tensor::kFloatData) && type == ElementType::kFloat32) ||
         (field.is_delimited(onnx::tensor::kDoubleData) && type == ElementType::kFloat64);
}

bool holds_values(const Field& field) {
  using namespace onnx::tensor;
  constexpr onnx::Number kData[] = {kFloatData, kInt32Data,  kStringData, kInt64Data,
                                    kRawData,   kDoubleData, kUInt64Data};
  return std::find(std::begin(kData), std::end(kData), field.number) != std::end(kData);
}

std::string entry_field(onnx::Number number, const std::string& key, const std::string& value) {
  return wire::delimited(number, wire::delimited(onnx::entry::kKey, key) +
                                     wire::delimited(onnx::entry::kValue, value));
}

}  // namespace

class Skeleton::Scanner {
 public:
  explicit Scanner(Skeleton& skeleton)
      : model_(skeleton.model_), reader_(model_), skeleton_(skeleton) {}

  void scan() {
    check_outline(model_);
    skeleton_.root_.field.payload = {0, model_.size()};
    try {
      take_census(model_);
      find_weights(Kind::kModel, skeleton_.root_, {});
    } catch (const wire::Malformed& malformed) {
      refuse_as_damaged(model_, "it is damaged at byte " + std::to_string(malformed.at));
    }
    for (Weight& weight : skeleton_.weights_) {
      weight.is_packable = packed_.count(weight.name) > 0;
      weight.is_read_back = read_back_.count(weight.name) > 0;
      weight.is_used_in_place = in_place_.count(weight.name) > 0;
      weight.is_folded = folded_.count(weight.name) > 0;
    }
  }

 private:
  struct Context {
    std::uint64_t depth = 0;
    // Whether ONNX Runtime takes a tensor here from an external file.
    bool maps = false;
    // The name by which operators refer to the tensor of a Constant node.
    std::string_view constant_name;
  };

  struct TensorFacts {
    Weight weight;
    ElementType type = ElementType::kUndefined;
    Shape shape;
    bool is_external = false;
    std::optional<std::uint64_t> external_size;
    Field values;
    std::uint64_t value_fields = 0;
    std::uint64_t value_bytes = 0;
  };

  // The census has bounded names and nesting, but the file may have changed since.
  std::string name_in(const Field& field) {
    limit::kNameBytes.check(field.payload.size(), model_.label());
    return reader_.text(field.payload);
  }

  // False if the message neither is a weight nor holds one.
  bool find_weights(Kind kind, Holder& holder, Context context) {
    limit::kNesting.check(++context.depth, model_.label());
    if (kind == Kind::kTensor) return take_weight(holder, context);
    if (kind == Kind::kSparse) skeleton_.has_sparse_tensors_ = true;
    Range range = holder.field.payload;
    std::string constant_name;
    if (kind == Kind::kNode) constant_name = survey_node(range);
    if (kind != Kind::kAttribute) {
      context.maps = kind == Kind::kGraph || !constant_name.empty();
      context.constant_name = constant_name;
    }
    for (Field field; reader_.next(range, field);) {
      const onnx::Child nested = onnx::child_of(kind, field);
      if (!nested.may_hold_tensor()) continue;
      Holder child;
      child.field = field;
      if (find_weights(nested.kind, child, context)) holder.children.push_back(std::move(child));
    }
    return !holder.children.empty();
  }

  // Notes which values the node may pack or fold. Returns its output if it is a Constant.
  std::string survey_node(Range range) {
    ++skeleton_.node_count_;
    std::string op;
    std::string domain;
    Field output;
    Field field;
    for (Range rest = range; reader_.next(rest, field);) {
      if (field.is_delimited(onnx::node::kOutput)) output = field;
      if (field.is_delimited(onnx::node::kOpType)) op = name_in(field);
      if (field.is_delimited(onnx::node::kDomain)) domain = name_in(field);
    }
    const bool packs = may_pack(domain, op);
    const bool folds = op == "Transpose" || op == "Cast";
    if (op == "Loop" || op == "Scan") skeleton_.has_loops_ = true;
    for (unsigned input = 0; reader_.next(range, field);) {
      if (!field.is_delimited(onnx::node::kInput)) continue;
      if (uses_in_place(op, input)) in_place_.insert(name_in(field));
      if (packs) packed_.insert(name_in(field));
      if (packs && !only_writes_packed(op, input)) read_back_.insert(name_in(field));
      if (folds) folded_.insert(name_in(field));
      ++input;
    }
    return op == "Constant" ? name_in(output) : std::string();
  }

  void read_external_entry(Range range, TensorFacts& facts) {
    std::string key;
    std::string value;
    for (Field field; reader_.next(range, field);) {
      if (field.is_delimited(onnx::entry::kKey)) key = name_in(field);
      if (field.is_delimited(onnx::entry::kValue)) value = name_in(field);
    }
    if (key == "location") facts.weight.file = value;
    if (key != "offset" && key != "length") return;
    const auto number = parse_unsigned(value);
    if (!number || *number > INT64_MAX) {
      refuse_as_damaged(model_, "a weight's " + key + " is " + in_quotes(value));
    }
    if (key == "offset") facts.weight.offset = *number;
    if (key == "length") facts.external_size = number;
  }

  TensorFacts survey_tensor(Range range) {
    using namespace onnx::tensor;
    TensorFacts facts;
    for (Field field; reader_.next(range, field);) {
      if (field.is_varint(kDims)) {
        facts.shape.push_back(static_cast<std::int64_t>(field.varint));
      } else if (field.is_delimited(kDims)) {
        for (Range dims = field.payload; dims.size() > 0;) {
          facts.shape.push_back(static_cast<std::int64_t>(reader_.varint(dims)));
        }
      } else if (field.is_varint(kDataType)) {
        // As in protobuf, only the low bits count.
        facts.type = element_type_from_code(static_cast<std::int32_t>(field.varint));
      } else if (field.is_delimited(kName)) {
        facts.weight.name = name_in(field);
      } else if (field.is_varint(kDataLocation)) {
        facts.is_external = field.varint == kLocationExternal;
      } else if (field.is_delimited(kExternalData)) {
        read_external_entry(field.payload, facts);
      } else if (holds_values(field)) {
        facts.values = field;
        facts.value_fields += 1;
        facts.value_bytes += field.payload.size();
      }
    }
    return facts;
  }

  bool take_weight(Holder& holder, const Context& context) {
    Range range = holder.field.payload;
    TensorFacts facts = survey_tensor(range);
    ++skeleton_.tensor_count_;
    Weight& weight = facts.weight;
    const auto size = byte_count(facts.type, facts.shape);
    if (!size) {
      refuse_as_damaged(model_, in_quotes(weight.name) + " has shape " + format_shape(facts.shape));
    }
    if (facts.type == ElementType::kString) {
      skeleton_.most_strings_ = std::max(skeleton_.most_strings_, facts.value_fields);
    }
    // A type that is newer than the table has no known size.
    weight.size = bits_of(facts.type) > 0 ? *size : facts.external_size.value_or(0);
    weight.must_inline = !context.maps || weight.size < smallest_mapped_size(facts.type);

    if (facts.is_external) {
      const bool has_other_size = facts.external_size > 0U && facts.external_size != weight.size;
      if (weight.file.empty() || !is_well_formed(weight.file) || has_other_size) {
        refuse_as_damaged(model_,
                          "the external data of " + in_quotes(weight.name) + " does not fit it");
      }
    } else if (!weight.must_inline && facts.value_fields == 1 && facts.value_bytes == weight.size &&
               holds_plain_values(facts.values, facts.type)) {
      weight.file.clear();
      weight.offset = facts.values.payload.begin;
    } else {
      skeleton_.inline_bytes_ += facts.value_bytes;
      return false;
    }
    for (Field field; reader_.next(range, field);) {
      const bool says_where = field.number == onnx::tensor::kExternalData ||
                              field.number == onnx::tensor::kDataLocation;
      if (!says_where && !holds_values(field)) reader_.append(field.whole, holder.description);
    }
    constexpr std::uint64_t kMainInitializerDepth = 3;
    weight.is_main_initializer = context.depth == kMainInitializerDepth;
    weight.is_quantized = bits_of(facts.type) <= 8;
    weight.rewritten_size = rewritten_size(facts.type, facts.shape, weight.size);
    weight.alignment = std::max(1U, bits_of(facts.type) / 8);
    if (!context.constant_name.empty()) weight.name = context.constant_name;
    holder.weight = skeleton_.weights_.size();
    skeleton_.weights_.push_back(std::move(weight));
    return true;
  }

  const Bytes& model_;
  wire::Reader reader_;
  Skeleton& skeleton_;
  std::unordered_set<std::string> packed_;
  std::unordered_set<std::string> read_back_;
  std::unordered_set<std::string> in_place_;
  std::unordered_set<std::string> folded_;
};

// Measures before it writes, so that the skeleton is allocated once, or not at all if too large.
class Skeleton::Writer {
 public:
  Writer(const Skeleton& skeleton, const std::vector<WeightPlacement>& placements)
      : skeleton_(skeleton), placements_(placements), reader_(skeleton.model_) {}

  std::string write() {
    const std::uint64_t size = measure(skeleton_.root_);
    // Where addresses have 32 bits, a string may hold less than the limit.
    if (size > out_.max_size()) throw std::bad_alloc();
    out_.reserve(static_cast<std::size_t>(size));
    write(skeleton_.root_);
    return std::move(out_);
  }

 private:
  // What follows a weight's description: where its values are, or the header before them.
  std::string reference_to(std::size_t index) const {
    using namespace onnx::tensor;
    const WeightPlacement& placement = placements_[index];
    const std::uint64_t size = skeleton_.weights_[index].size;
    if (placement.location.empty()) return wire::delimited_header(kRawData, size);
    std::string fields = entry_field(kExternalData, "location", placement.location) +
                         entry_field(kExternalData, "offset", std::to_string(placement.offset)) +
                         entry_field(kExternalData, "length", std::to_string(size));
    wire::put_varint_field(fields, kDataLocation, kLocationExternal);
    return fields;
  }

  // Fills `sizes_` in the order in which `write` visits the holders.
  std::uint64_t measure(const Holder& holder) {
    const std::size_t slot = sizes_.size();
    sizes_.push_back(0);
    std::uint64_t size = holder.field.payload.size();
    if (holder.weight != Holder::kNoWeight) {
      size = std::uint64_t{holder.description.size()} + reference_to(holder.weight).size();
      if (placements_[holder.weight].location.empty())
        size += skeleton_.weights_[holder.weight].size;
    }
    for (const Holder& child : holder.children) {
      const std::uint64_t inner = measure(child);
      size += wire::delimited_header(child.field.number, inner).size() + inner;
      size -= child.field.whole.size();
    }
    limit::kSkeletonBytes.check(size, skeleton_.model_.label());
    return sizes_[slot] = size;
  }

  void write(const Holder& holder) {
    if (holder.weight != Holder::kNoWeight) {
      out_ += holder.description + reference_to(holder.weight);
      const WeightPlacement& placement = placements_[holder.weight];
      const Weight& weight = skeleton_.weights_[holder.weight];
      if (!placement.location.empty()) return;
      wire::Reader(*placement.file).append({weight.offset, weight.offset + weight.size}, out_);
      return;
    }
    std::uint64_t copied = holder.field.payload.begin;
    for (const Holder& child : holder.children) {
      reader_.append({copied, child.field.whole.begin}, out_);
      out_ += wire::delimited_header(child.field.number, sizes_[++written_]);
      write(child);
      copied = child.field.whole.end;
    }
    reader_.append({copied, holder.field.payload.end}, out_);
  }

  const Skeleton& skeleton_;
  const std::vector<WeightPlacement>& placements_;
  wire::Reader reader_;
  std::vector<std::uint64_t> sizes_;
  std::size_t written_ = 0;
  std::string out_;
};

Skeleton::Skeleton(const Bytes& model) : model_(model) { Scanner(*this).scan(); }

std::string Skeleton::serialize(const std::vector<WeightPlacement>& placements) const {
  return Writer(*this, placements).write();
}

std::string Skeleton::metadata_field(const std::string& key, const std::string& value) {
  return entry_field(onnx::model::kMetadata, key, value);
}

}  // namespace sdkgen_core
