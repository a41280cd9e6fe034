#pragma once

#include <memory>
#include <string_view>

#include "../cache/packed_weights.h"
#include "../values/signature.h"
#include "loaded_model.h"
#include "prepared_model.h"
#include "weight_count.h"

namespace sdkgen_core {

// Makes one session of a graph, and finds out where its weights have ended up.
class SessionMaker {
 public:
  // `options` must outlive this.
  SessionMaker(std::shared_ptr<const PreparedModel> graph, const LoadOptions& options);

  OrtSessionOptions* session_options() const { return session_options_.get(); }
  // Asks ONNX Runtime to give up, from any thread.
  void stop() const;
  // Lets the report count what the system says is mapped. No other session of the same files may be
  // made meanwhile.
  void watch_mappings() { facts_.mappings_before = file_mappings(); }

  // With ONNX Runtime's own allocators. `whole_model` stands in for the graph, if it is given.
  void make(WeightsMode weights, std::string_view whole_model = {});
  // For the CPU provider alone, in the SDK's own memory. `buffers` go with kCached.
  void make_on_cpu(WeightsMode weights, const Signature& signature,
                   WeightBuffers* buffers = nullptr);

  const OrtSession* session() const { return model_.session.get(); }
  // Counts buffers that `WeightBuffers` took.
  void add_packed(const PackedWeights& packed);
  // The model, with `report` completed.
  LoadedModel finish(LoadReport report);

 private:
  std::shared_ptr<const PreparedModel> graph_;
  const LoadOptions& options_;
  Owned<OrtSessionOptions> session_options_;
  SessionFacts facts_;
  LoadedModel model_;
};

}  // namespace sdkgen_core
