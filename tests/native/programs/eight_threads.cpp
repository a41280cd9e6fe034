// Eight threads load, run, cancel and close models that they share, through the core alone.
// Takes a cache folder and the number of steps of each thread. Prints what happened how often.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "Shared.h"
#include "core/cache/cache.h"
#include "core/run/session.h"

namespace {

using namespace sdkgen_core;

constexpr unsigned kThreads = 8;
constexpr std::int64_t kWidth = 256;
const std::array<const char*, 4> kModes{"auto", "mapped", "cached", "heap"};

std::string cache_folder;
std::array<Shared<Session>, 2> models;
Shared<Session> endless;
Shared<Cancellation> cancellation;
Shared<Value> last_output;
float expected = 0;

std::shared_ptr<Session> load(Content content, WeightsMode weights,
                              std::shared_ptr<Cancellation> stop,
                              bool packs_in_background = false) {
  LoadOptions options;
  options.cache_folder = cache_folder;
  options.weights = weights;
  options.pack_in_background = packs_in_background;
  options.cancellation = std::move(stop);
  options.log_severity = LogSeverity::kFatal;
  // ONNX Runtime is not instrumented, so the hand-over to its own threads would look like a race.
  options.intra_op_threads = 1;
  return std::make_shared<Session>(Source{std::move(content), {}}, Signature::any(), options);
}

Content at(const char* path) { return {LocationContent{path}, "", ""}; }

Content streamed() {
  const auto read = [file = std::make_shared<File>(File::open("Layers.onnx"))](std::uint8_t* buffer,
                                                                               std::size_t size) {
    return file->read(buffer, size);
  };
  return {StreamContent{read, "is a stream"}, "The stream", "key"};
}

template <typename Runner>
ValuePtr run(Runner& model, std::int64_t rows) {
  const ValuePtr x = Value::allocate(ElementType::kFloat32, {rows, kWidth});
  std::fill_n(reinterpret_cast<float*>(x->writable_bytes()), x->count(), 1.0F);
  OutputSlot y;
  model.run(&x, &y, nullptr);
  return y.value;
}

float first_of(const Value& output) { return *reinterpret_cast<const float*>(output.bytes()); }

void run_cancellably() {
  const ValuePtr count = Value::allocate(ElementType::kInt64, {});
  *reinterpret_cast<std::int64_t*>(count->writable_bytes()) = 1000;
  RunOptions options;
  options.cancellation = cancellation.get();
  options.log_severity = LogSeverity::kFatal;
  OutputSlot reached;
  endless.get()->run(&count, &reached, &options);
}

std::string step(std::mt19937& random) {
  Shared<Session>& slot = models[random() % models.size()];
  const auto action = random() % 16;
  try {
    if (action < 4) {
      const auto weights = static_cast<WeightsMode>(1 + (random() % 3));
      const auto model = load(action == 0 ? streamed() : at("Layers.onnx"), weights,
                              action == 1 ? cancellation.get() : nullptr, random() % 2 == 0);
      slot.exchange(model)->close();
      if (model->report().is_packing) return "loaded-packing";
      return std::string("loaded-") + kModes.at(static_cast<std::size_t>(model->report().weights));
    }
    if (action < 6) {
      Reservation reserved(slot.get(), action == 4);
      std::this_thread::yield();
      try {
        return std::abs(first_of(*run(reserved, 1)) - expected) < 1e-4F ? "ran-reserved" : "wrong";
      } catch (const Error&) {
        return "failed";
      }
    }
    if (action < 11) {
      // Another thread is the first to look at this output, and the one to free it.
      const ValuePtr other =
          last_output.exchange(run(*slot.get(), static_cast<std::int64_t>(1 + (random() % 64))));
      const bool is_right = std::abs(first_of(*other) - expected) < 1e-4F &&
                            std::abs(first_of(*last_output.get()) - expected) < 1e-4F;
      return is_right ? "ran" : "wrong";
    }
    if (action < 13) {
      run_cancellably();
      return "ran";
    }
    if (action == 13) cancellation.exchange(std::make_shared<Cancellation>())->cancel();
    if (action == 14) slot.get()->close();
    if (action == 15) {
      random() % 2 == 0 ? Cache(cache_folder, 0).clear()
                        : void(Cache(cache_folder, 0).remove_model());
      trim_memory();
    }
    return "disturbed";
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kClosed) return "closed";
    if (error.code() == ErrorCode::kCancelled)
      return action < 4 ? "load-cancelled" : "run-cancelled";
    std::cerr << error.what() << '\n';
    return "failed";
  }
}

}  // namespace

int main(int, char** arguments) {
  cache_folder = arguments[1];
  const int steps = std::stoi(arguments[2]);
  for (auto& slot : models) slot.exchange(load(at("Layers.onnx"), WeightsMode::kHeap, nullptr));
  endless.exchange(load(at("Endless.onnx"), WeightsMode::kMapped, nullptr));
  cancellation.exchange(std::make_shared<Cancellation>());
  last_output.exchange(run(*models[0].get(), 1));
  expected = first_of(*last_output.get());

  std::array<std::map<std::string, int>, kThreads> counts;
  std::vector<std::thread> threads;
  for (unsigned seed = 0; seed < kThreads; ++seed) {
    threads.emplace_back([&, seed] {
      std::mt19937 random(seed);
      for (int i = 0; i < steps; ++i) ++counts[seed][step(random)];
    });
  }
  std::map<std::string, int> total;
  for (unsigned i = 0; i < kThreads; ++i) {
    threads[i].join();
    for (const auto& [event, count] : counts[i]) total[event] += count;
  }
  for (const auto& [event, count] : total) std::cout << "count " << event << ' ' << count << '\n';
  // As an app ends. TSan sees only half of what ONNX Runtime's destructors do with a mutex.
  std::cout.flush();
  std::_Exit(0);
}
