#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <vector>

#include "../base/cancellation.h"
#include "../load/loader.h"
#include "../source/model_file.h"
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
  // It changes once, when packing in the background ends.
  LoadReport report() const;

  // Both arrays follow the signature. An input that is left out is null. `options` may be null.
  void run(const ValuePtr* inputs, OutputSlot* outputs, const RunOptions* options);

  // The model's own keys and values, sorted by key.
  Entries metadata();

  // The file that the signature names. Only the first call gets it.
  std::shared_ptr<ModelFile> take_tokenizer_table() { return std::move(tokenizer_table_); }

  // Stops profiling and returns the path of the trace.
  std::string end_profiling();

  // Waits for the runs in flight and the awaited reservations, then frees the model. Any other
  // reservation keeps the model until its run has ended. Outputs stay valid.
  void close();

 private:
  friend class Reservation;
  friend class TaskRuns;

  std::shared_lock<std::shared_mutex> enter();
  void run_on(const ModelInUse& in_use, const ValuePtr* inputs, OutputSlot* outputs,
              const RunOptions* options) const;
  void check_destinations(const ValuePtr* inputs, const OutputSlot* outputs) const;

  Signature signature_;
  bool checks_symbols_;
  // For each output, the input of the same name, which the graph hands through, or SIZE_MAX.
  std::vector<std::size_t> passed_through_;
  std::shared_ptr<ModelFile> tokenizer_table_;
  std::shared_ptr<const ModelInUse> model_;
  // The report at the time of closing.
  LoadReport last_report_;
  std::shared_mutex in_use_;
  std::atomic<bool> is_closed_{false};
  mutable std::mutex reserving_;
  std::condition_variable reservation_ended_;
  std::size_t awaited_reservations_ = 0;
};

// A run, or the runs of one task, accepted now and made later, even if the model is closed in
// between.
class Reservation {
 public:
  // `is_awaited` promises that the run will start whichever thread `Session::close` blocks.
  Reservation(std::shared_ptr<Session> session, bool is_awaited);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() { end(); }

  const Signature& signature() const { return session_->signature(); }
  // As `Session::run`. It ends the reservation, so whoever gets the result may close the model.
  void run(const ValuePtr* inputs, OutputSlot* outputs, const RunOptions* options);
  void end();

 private:
  friend class TaskRuns;

  std::shared_ptr<Session> session_;
  std::shared_ptr<const ModelInUse> model_;
  bool is_awaited_;
};

}  // namespace sdkgen_core
