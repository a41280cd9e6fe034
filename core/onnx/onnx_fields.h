#pragma once

#include <cstdint>

// Field numbers from onnx.proto.
namespace sdkgen_core::onnx {

using Number = std::uint32_t;

namespace model {
constexpr Number kIrVersion = 1, kGraph = 7, kOpsetImport = 8, kMetadata = 14;
}
namespace opset {
constexpr Number kVersion = 2;
}
namespace graph {
constexpr Number kNode = 1, kName = 2, kInitializer = 5, kInput = 11, kOutput = 12,
                 kSparseInitializer = 15;
}
namespace node {
constexpr Number kInput = 1, kOutput = 2, kName = 3, kOpType = 4, kAttribute = 5, kDomain = 7;
}
namespace attribute {
constexpr Number kName = 1, kInt = 3, kType = 20;
constexpr std::uint64_t kTypeInt = 2;
}  // namespace attribute
namespace tensor {
constexpr Number kDims = 1, kDataType = 2, kFloatData = 4, kInt32Data = 5, kStringData = 6,
                 kInt64Data = 7, kName = 8, kRawData = 9, kDoubleData = 10, kUInt64Data = 11,
                 kExternalData = 13, kDataLocation = 14;
constexpr std::uint64_t kLocationExternal = 1;
// Less than a page gains nothing from a mapping.
constexpr std::uint64_t kSmallestLarge = 4096;
}  // namespace tensor
namespace entry {
constexpr Number kKey = 1, kValue = 2;
}
namespace value_info {
constexpr Number kName = 1, kType = 2;
}
namespace type {
constexpr Number kTensor = 1;
}

}  // namespace sdkgen_core::onnx
