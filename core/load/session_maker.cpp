#include "session_maker.h"

#include <algorithm>
#include <utility>

#include "../runtime/session_options.h"

namespace sdkgen_core {
namespace {

// Without packing, ONNX Runtime's memory pattern also plans the stored tensors, in quadratic time.
constexpr std::size_t kMostTensorsToPlan = 4096;

bool has_fixed_shapes(const Signature& signature, const LoadOptions& options) {
  const auto is_fixed = [&](const Dimension& dimension) {
    const auto names_it = [&](const auto& fixed) {
      return dimension.symbol != Dimension::kNoSymbol &&
             fixed.first == signature.symbols()[dimension.symbol];
    };
    return dimension.size != Dimension::kFree ||
           std::any_of(options.dimensions.begin(), options.dimensions.end(), names_it);
  };
  const auto has_fixed_shape = [&](const Port& port) {
    return port.shape && std::all_of(port.shape->begin(), port.shape->end(), is_fixed);
  };
  return !signature.is_any() &&
         std::all_of(signature.inputs().begin(), signature.inputs().end(), has_fixed_shape);
}

std::vector<FileRange> packable_ranges(const PreparedModel& graph) {
  std::vector<FileRange> ranges;
  for (const LocatedWeight& item : graph.weights()) {
    if (item.is_inline || !item.weight->is_packable) continue;
    ranges.push_back({item.holder->inode(), item.holder->base() + item.offset, item.weight->size});
  }
  return ranges;
}

}  // namespace

SessionMaker::SessionMaker(std::shared_ptr<const PreparedModel> graph, const LoadOptions& options)
    : graph_(std::move(graph)), options_(options), session_options_(make_session_options(options)) {
  model_.dependencies = graph_->dependencies();
  model_.memory = std::make_unique<ModelMemory>(options.arena);
  facts_.folds_constants = options.optimization != OptimizationLevel::kDisabled;
}

void SessionMaker::stop() const {
  ignore(ort().SessionOptionsSetLoadCancellationFlag(session_options(), true));
}

void SessionMaker::make(WeightsMode weights, std::string_view whole_model) {
  apply_weights_mode(session_options(), weights, options_);
  if (weights == WeightsMode::kMapped && graph_->tensor_count() > kMostTensorsToPlan) {
    check(ort().DisableMemPattern(session_options()));
  }
  graph_->configure(session_options());
  facts_.weights = weights;
  facts_.was_inlined = !whole_model.empty();
  const std::string_view bytes = facts_.was_inlined ? whole_model : graph_->bytes();
  const Cancellation::Watch watch(options_.cancellation.get(), [this] { stop(); });
  OrtSession* session = nullptr;
  check(ort().CreateSessionFromArray(runtime().environment, bytes.data(), bytes.size(),
                                     session_options(), &session),
        ErrorCode::kLoadFailed);
  model_.session.reset(session);
}

void SessionMaker::make_on_cpu(WeightsMode weights, const Signature& signature,
                               WeightBuffers* buffers) {
  // ONNX Runtime keeps a plan for every set of shapes that it has seen, and never drops one.
  if (!has_fixed_shapes(signature, options_)) check(ort().DisableMemPattern(session_options()));
  AllocationScope scope(*model_.memory);
  try {
    scope.begin_load(buffers, options_.cancellation.get());
    use_registered_allocator(session_options(), options_);
    model_.memory->mark_as_used();
  } catch (const Error& error) {
    // The app has an allocator of its own, and only cached weights cannot do without this one.
    if (error.code() != ErrorCode::kCacheUnavailable || buffers != nullptr) throw;
  }
  make(weights);
  facts_.private_bytes += scope.held_bytes();
}

void SessionMaker::add_packed(const PackedWeights& packed) {
  facts_.packed_bytes += packed.cached_bytes();
  facts_.private_bytes += packed.private_bytes();
  model_.read_by_runs = packed.files();
}

LoadedModel SessionMaker::finish(LoadReport report) {
  if (facts_.weights == WeightsMode::kMapped) model_.read_by_runs = packable_ranges(*graph_);
  count_weights(*graph_, facts_, report);
  model_.report = std::move(report);
  return std::move(model_);
}

}  // namespace sdkgen_core
