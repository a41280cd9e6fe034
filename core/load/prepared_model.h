#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../onnx/skeleton.h"
#include "../runtime/runtime.h"
#include "../source/model_file.h"

namespace sdkgen_core {

// One weight and where it is now.
struct LocatedWeight {
  const Weight* weight;
  // Where the model has it.
  ModelFile* file;
  // It is put into the skeleton.
  bool is_inline;
  // Where ONNX Runtime finds it otherwise: in `file`, or in an aligned copy.
  ModelFile* holder;
  std::uint64_t offset;
};

// In bytes. All weights of the .ort format count as packable.
struct WeightSizes {
  std::uint64_t total = 0;
  std::uint64_t packable = 0;
  // Among the packable ones.
  std::uint64_t quantized = 0;
  // What the optimizer may well make.
  std::uint64_t rewritten = 0;
  // The skeleton's own tensors, and all of it that is no tensor.
  std::uint64_t small_tensors = 0;
  std::uint64_t structure = 0;

  // Whether a run on unpacked weights would take longer than packing them.
  bool is_slow_unpacked() const {
    // About how much longer a byte of quantized weights takes unpacked than a byte of floats does.
    constexpr std::uint64_t kQuantizedCost = 8;
    return quantized > 0 && quantized * kQuantizedCost >= packable;
  }
};

// A model whose every weight lies where ONNX Runtime can use it without reading it into memory.
class PreparedModel {
 public:
  using Files = std::map<std::string, std::shared_ptr<ModelFile>>;

  PreparedModel(Source source, const LoadContext& context);
  // The optimized graph of `original`, which names the original's `numbered_files`.
  PreparedModel(const std::string& graph_path, const PreparedModel& original,
                const LoadContext& context);

  const std::string& label() const { return model_->label(); }
  const std::string& given_path() const { return model_->given_path(); }
  bool is_onnx() const { return skeleton_.has_value(); }
  bool is_optimized() const { return is_optimized_; }
  // Its version changes whenever any of the model's files does.
  Origin origin() const;
  // Says which weights are in an aligned copy.
  const std::string& layout() const { return layout_; }
  Files numbered_files() const;
  // A file that the source gives under this name, or that lies beside the model. Else null.
  std::shared_ptr<ModelFile> open_further_file(const std::string& name,
                                               const OpenByName& open_by_name,
                                               const LoadContext& context) const;

  const std::vector<LocatedWeight>& weights() const { return located_; }
  bool is_made_by_optimizer(const LocatedWeight& item) const;
  const WeightSizes& sizes() const { return sizes_; }
  // Zero for the .ort format.
  std::size_t tensor_count() const { return skeleton_ ? skeleton_->tensor_count() : 0; }
  std::size_t node_count() const { return skeleton_ ? skeleton_->node_count() : 0; }
  // The size of the largest allocated buffer that ONNX Runtime may read while it makes a session.
  std::uint64_t largest_buffer_read() const;
  // The size of the largest one that may hold pointers.
  std::uint64_t largest_buffer_of_pointers() const;
  // Whether a session uses the files' memory for as long as it lives, or copies all of it at first.
  bool lends_memory() const { return handing_ == Handing::kLent; }
  bool is_copied_by_runtime() const { return handing_ == Handing::kCopied; }

  // What to give to CreateSessionFromArray, and the options that go with it.
  std::string_view bytes() const;
  void configure(OrtSessionOptions* options) const;
  // The whole model, for a provider that takes no external weights. Nothing for the .ort format.
  std::optional<std::string> with_weights_inline() const;

  // Keeps cached copies of a model that turned out to be bad from being used again.
  void discard_copies() const;
  void require_unchanged() const;
  // Lets go of the caller's buffers. Sessions can still be made, unless they need that memory.
  void release_memory() const;
  // What must outlive the session.
  std::vector<std::shared_ptr<const void>> dependencies() const;

 private:
  // How ONNX Runtime gets the weights that are not inline.
  enum class Handing : std::uint8_t { kByPath, kLent, kCopied };

  std::string serialize(bool is_all_inline) const;
  void prepare_ort_format(const LoadContext& context);
  void prepare_onnx(const Source& source, const LoadContext& context);
  void locate_weights(const Source& source, const LoadContext& context);
  ModelFile& weight_file(const std::string& location, const Source& source,
                         const LoadContext& context);
  void spare_mappings();
  bool try_to_borrow(const LoadContext& context);
  void hand_over_memory(const LoadContext& context);
  void point_at_files(const LoadContext& context);
  void copy_aligned(const std::vector<LocatedWeight*>& weights, const LoadContext& context);
  void guard_against_heap_fallback(const LoadContext& context);

  std::shared_ptr<ModelFile> model_;
  Files weight_files_;
  std::optional<Skeleton> skeleton_;
  std::vector<LocatedWeight> located_;
  Handing handing_ = Handing::kByPath;
  std::shared_ptr<ModelFile> aligned_copy_;
  std::string layout_;
  std::string serialized_;
  std::string_view ort_format_bytes_;
  WeightSizes sizes_;
  bool is_optimized_ = false;
};

}  // namespace sdkgen_core
