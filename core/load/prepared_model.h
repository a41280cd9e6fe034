#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../base/process_maps.h"
#include "../onnx/skeleton.h"
#include "../runtime/runtime.h"
#include "../source/model_file.h"

namespace sdkgen_core {

// A model whose every weight lies where ONNX Runtime can use it without reading it into memory.
class PreparedModel {
 public:
  PreparedModel(Source source, const LoadContext& context);

  const std::string& label() const { return model_->label(); }
  bool is_onnx() const { return skeleton_.has_value(); }
  // Changes whenever any of the model's files does.
  std::string identity() const;
  // Zero for the .ort format.
  std::size_t tensor_count() const { return skeleton_ ? skeleton_->tensor_count() : 0; }
  std::uint64_t packable_bytes() const { return packable_bytes_; }

  // Whether ONNX Runtime can save its optimized graph without copying many weights to do so.
  bool is_cheap_to_save() const;

  // What to give to CreateSessionFromArray, and the options that go with it.
  std::string_view bytes() const;
  void configure(OrtSessionOptions* options) const;
  // The whole model, for a provider that takes no external weights. Nothing for the .ort format.
  std::optional<std::string> with_weights_inline() const;

  // Counts what the new session really maps, given the mappings from before it.
  void measure(const std::optional<std::vector<MappedRegion>>& before, bool was_inlined,
               LoadReport& report) const;
  // Keeps cached copies of a model that turned out to be bad from being used again.
  void discard_copies() const;
  void require_unchanged() const;
  // What must outlive the session.
  std::vector<std::shared_ptr<const void>> dependencies() const;

 private:
  // One weight and where it is now. It is put into the skeleton if `is_inline`.
  struct Located {
    const Weight* weight;
    ModelFile* file;
    bool is_inline;
    std::string location;
    std::uint64_t inode = 0;
    std::uint64_t offset = 0;
  };

  std::string serialize(bool is_all_inline) const;
  void prepare_ort_format(const LoadContext& context);
  void prepare_onnx(const Source& source, const LoadContext& context);
  ModelFile& weight_file(const std::string& location, const Source& source,
                         const LoadContext& context);
  void spare_mappings();
  bool try_to_borrow(const LoadContext& context);
  void point_at_files(const LoadContext& context);
  void copy_aligned(const std::vector<Located*>& weights, const LoadContext& context);
  void guard_against_heap_fallback(const LoadContext& context);

  std::shared_ptr<ModelFile> model_;
  std::map<std::string, std::shared_ptr<ModelFile>> weight_files_;
  std::optional<Skeleton> skeleton_;
  std::vector<Located> located_;
  std::map<std::string, ModelFile*> borrowed_;
  std::shared_ptr<CacheEntry> aligned_copy_;
  std::string serialized_;
  std::string_view ort_format_bytes_;
  bool ort_format_in_place_ = true;
  std::uint64_t packable_bytes_ = 0;
};

}  // namespace sdkgen_core
