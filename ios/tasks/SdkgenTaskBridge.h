// What the calls that take text and those that take pictures share.

#import "SdkgenBridge.h"
#import "SdkgenLabel.h"

#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "core/tasks/labels.h"

NS_ASSUME_NONNULL_BEGIN

namespace sdkgen_core::objc {

// `close` waits for a blocking call, but not for one that may be queued behind its caller.
enum class Timing : std::uint8_t { kBlocking, kInBackground };

// A model's hold on one of the core's tasks. A call takes its own, so it outlasts `close`.
template <typename Task>
class TaskHolder {
 public:
  void open(std::shared_ptr<Session> session, std::string_view description) {
    task_ = std::make_shared<const Task>(*session, description);
    session_ = std::move(session);
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    task_.reset();
  }

 protected:
  const std::shared_ptr<Session> &session() const { return session_; }

  std::shared_ptr<const Task> task() const {
    const std::scoped_lock lock(mutex_);
    if (!task_) throw Error(ErrorCode::kClosed, "The model is closed.");
    return task_;
  }

  // Work that calls `body(task, reservation, options)`, now or later on another thread.
  template <typename Body>
  Work reserve(SdkgenRunOptions *_Nullable options, Timing timing, Body body) const {
    return [task = task(), fixed = options != nil ? std::optional([options core]) : std::nullopt,
            reserved = std::make_shared<Reservation>(session_, timing == Timing::kBlocking),
            body = std::move(body)]() -> id {
      return body(*task, *reserved, fixed ? &*fixed : nullptr);
    };
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Task> task_;
  std::shared_ptr<Session> session_;
};

NSArray<SdkgenLabel *> *labels_of(const std::vector<sdkgen_core::Label> &labels);

}  // namespace sdkgen_core::objc

NS_ASSUME_NONNULL_END
