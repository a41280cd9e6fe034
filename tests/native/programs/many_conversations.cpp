// Eight threads send to, cancel and close conversations that they share, through the core alone.
// Takes a cache folder, the number of steps of each thread, the task's description, and then the
// model's ports. Prints each outcome that it saw.

#include <array>
#include <atomic>
#include <cstdlib>
#include <iostream>
#include <random>
#include <set>
#include <thread>

#include "Shared.h"
#include "core/generation/conversation.h"

namespace {

using namespace sdkgen_core;

struct Loaded {
  std::shared_ptr<Session> session;
  std::shared_ptr<const TextTask> task;
};

std::vector<std::string> arguments;
Shared<Loaded> model;
std::array<Shared<Conversation>, 4> conversations;
Shared<Cancellation> cancellation;

std::shared_ptr<Loaded> load() {
  Signature signature("Chat");
  signature.set_tokenizer_table("chat.onnx.tokenizer");
  for (std::size_t i = 4; i < arguments.size(); i += 3) {
    const auto add = arguments[i] == "input" ? &Signature::add_input : &Signature::add_output;
    (signature.*add)(arguments[i + 1], arguments[i + 2]);
  }
  LoadOptions options;
  options.cache_folder = arguments[1];
  options.intra_op_threads = 1;
  const auto session = std::make_shared<Session>(Source{{LocationContent{"chat.onnx"}, "", ""}, {}},
                                                 signature, options);
  return std::make_shared<Loaded>(
      Loaded{session, std::make_shared<const TextTask>(*session, arguments[3])});
}

std::shared_ptr<Conversation> new_conversation() {
  const auto loaded = model.get();
  return std::make_shared<Conversation>(loaded->session, loaded->task, "", std::vector<Turn>());
}

std::string send(Conversation& conversation) {
  GenerationOptions options;
  options.cancellation = cancellation.get();
  const GenerationResult result = conversation.send("a", options, [&](std::string_view) {
    conversation.history();
    std::this_thread::yield();
  });
  if (result.reason == StopReason::kStopToken) return result.text;
  return result.reason == StopReason::kCancelled ? "Cancelled." : "Full.";
}

void take_steps(unsigned seed, std::set<std::string>& outcomes) {
  std::mt19937 random(seed);
  for (int step = 0; step < std::stoi(arguments[2]); ++step) {
    Shared<Conversation>& slot = conversations[random() % conversations.size()];
    const auto choice = random() % 100;
    try {
      if (choice < 1) {
        model.exchange(load())->session->close();
      } else if (choice < 15) {
        slot.exchange(new_conversation())->close();
      } else if (choice < 25) {
        cancellation.exchange(std::make_shared<Cancellation>())->cancel();
      } else if (choice < 40) {
        slot.get()->history();
      } else {
        outcomes.insert(send(*slot.get()));
      }
    } catch (const Error& error) {
      outcomes.insert(error.what());
      // A refusal is quick, and would use up the steps.
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
}

}  // namespace

int main(int count, char** words) {
  arguments.assign(words, words + count);
  model.exchange(load());
  cancellation.exchange(std::make_shared<Cancellation>());
  for (auto& slot : conversations) slot.exchange(new_conversation());
  std::array<std::set<std::string>, 8> outcomes;
  std::vector<std::thread> threads;
  for (unsigned i = 0; i < outcomes.size(); ++i) {
    threads.emplace_back(take_steps, i, std::ref(outcomes[i]));
  }
  for (std::thread& thread : threads) thread.join();
  for (const auto& own : outcomes) {
    for (const std::string& outcome : own) std::cout << outcome << '\n';
  }
  std::cout.flush();
  // The globals must not outlive ONNX Runtime.
  std::_Exit(0);
}
