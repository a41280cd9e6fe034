#pragma once

#include <utility>

#include "core/load/prepared_model.h"

// A load as far as it goes without ONNX Runtime. Its cache, in the current folder, keeps nothing.
struct Preparation {
  explicit Preparation(sdkgen_core::Source source, sdkgen_core::LoadOptions chosen = {})
      : options(std::move(chosen)), model(std::move(source), {options, cache, report, name}) {}

  const std::string name = "Model";
  const sdkgen_core::LoadOptions options;
  const sdkgen_core::Cache cache{"cache", 0};
  sdkgen_core::LoadReport report;
  sdkgen_core::PreparedModel model;
};

inline sdkgen_core::Content file_at(const std::string& path) {
  return {sdkgen_core::LocationContent{path}, "", ""};
}
