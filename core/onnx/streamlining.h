#pragma once

#include <string>
#include <string_view>

namespace sdkgen_core {

// A copy of an optimized model that computes the same, and that ONNX Runtime loads sooner.
//
// Exporters build each shape of pieces that Unsqueeze makes. Before 1.32, ONNX Runtime compares
// every tensor whose rank it can infer with all others, to plan their buffers. It infers none of
// those ranks once the constant axes are hidden behind an Identity.
//
// In a graph that holds no other, equal small constants become one, and so do the pieces that are
// then equal. Its inner values get names that are short enough to need no memory of their own.
std::string streamlined(const std::string& model);
bool has_hidden_axes(std::string_view model);

}  // namespace sdkgen_core
