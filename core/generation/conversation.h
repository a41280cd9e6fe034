#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "generation.h"

namespace sdkgen_core {

// A chat with a model. Any thread may call any method, also from a listener.
//
// It keeps its turns as text, and puts them all through the template for each message. The model
// reads only what differs from the tokens in its cache, which is as a rule the new message. So a
// reply that was cancelled or cut at a stop text leaves nothing to repair.
class Conversation {
 public:
  // An empty system prompt is none.
  Conversation(std::shared_ptr<Session> session, std::shared_ptr<const TextTask> task,
               std::string system, std::vector<Turn> history);

  // Adds a turn, unless it throws, or is cancelled or finds the context full before any text.
  GenerationResult send(const std::string& message, GenerationOptions options,
                        const TextListener& listener);
  std::vector<Turn> history() const;
  // Cancels a reply that is being made, and frees the cache. The history stays.
  void close();
  // A binding calls this when the app asks for a reply. If it is closed between that and `send`,
  // the reply is cancelled.
  void require_open() const;

 private:
  class Borrowed;

  std::string system_;
  mutable std::mutex mutex_;
  std::vector<Turn> history_;
  // Null during a reply, and once it is closed.
  std::unique_ptr<LanguageModel> model_;
  std::shared_ptr<Cancellation> reply_cancellation_;
  std::thread::id replying_thread_;
  std::condition_variable reply_ended_;
  bool is_closed_ = false;
};

}  // namespace sdkgen_core
