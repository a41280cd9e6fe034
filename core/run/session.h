#pragma once

#include <atomic>
#include <cstddef>
#include <shared_mutex>
#include <string>
#include <vector>

#include "../base/cancellation.h"
#include "../load/loader.h"
#include "../values/value.h"

namespace sdkgen_core {

struct OutputSlot {
  bool is_wanted = true;
  // Set it to have the output written there. After the run it is the output, or null for an
  // optional one without a value.
  ValuePtr value;
};

// A loaded model. Any thread may call any method at any time.
class Session {
 public:
  Session(Source source, Signature signature, const LoadOptions& options);

  const Signature& signature() const { return signature_; }
  const LoadReport& report() const { return model_.report; }

  // Both arrays follow the signature. An input that is left out is null. `options` may be null.
  void run(const ValuePtr* inputs, OutputSlot* outputs, const RunOptions* options);

  // Stops profiling and returns the path of the trace.
  std::string end_profiling();

  // Waits for the runs in flight, then frees the model. Outputs stay valid.
  void close();

 private:
  std::shared_lock<std::shared_mutex> enter();
  void check_destinations(const ValuePtr* inputs, const OutputSlot* outputs) const;

  Signature signature_;
  bool checks_symbols_;
  // For each output, the input of the same name, which the graph hands through, or SIZE_MAX.
  std::vector<std::size_t> passed_through_;
  LoadedModel model_;
  std::shared_mutex in_use_;
  std::atomic<bool> is_closed_{false};
};

}  // namespace sdkgen_core
