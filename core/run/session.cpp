#include "session.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "../base/text.h"
#include "../runtime/metadata.h"
#include "../runtime/session_options.h"

namespace sdkgen_core {
namespace {

constexpr std::size_t kNotPassedThrough = SIZE_MAX;

// The arguments of one Run. Reused, because allocating would be a noticeable part of a tiny run.
struct RunArguments {
  std::vector<const char*> input_names;
  std::vector<const OrtValue*> inputs;
  std::vector<const char*> output_names;
  std::vector<OrtValue*> outputs;
  std::vector<Owned<OrtValue>> created;

  void clear() {
    input_names.clear();
    inputs.clear();
    output_names.clear();
    outputs.clear();
    created.clear();
  }
};

void run_session(OrtSession* session, RunArguments& arguments, const RunOptions* options) {
  const auto run = [&](const OrtRunOptions* run_options) {
    return ort().Run(session, run_options, arguments.input_names.data(), arguments.inputs.data(),
                     arguments.inputs.size(), arguments.output_names.data(),
                     arguments.outputs.size(), arguments.outputs.data());
  };
  if (options == nullptr) {
    check(run(nullptr), ErrorCode::kRunFailed);
    return;
  }
  const auto run_options = make_run_options(*options);
  const Cancellation::Watch watch(options->cancellation.get(),
                                  [&] { ignore(ort().RunOptionsSetTerminate(run_options.get())); });
  try {
    check(run(run_options.get()), ErrorCode::kRunFailed);
  } catch (const Error&) {
    Cancellation::check(options->cancellation.get());
    throw;
  }
}

void run_model(const LoadedModel& model, RunArguments& arguments, const RunOptions* options) {
  const AllocationScope scope(*model.memory);
  // ONNX Runtime refuses to shrink an arena that is not its own.
  const auto shrinks = [](const auto& entry) {
    return entry.first == "memory.enable_memory_arena_shrinkage" && entry.second == "cpu:0";
  };
  if (options == nullptr || !model.memory->is_used() ||
      std::none_of(options->config.begin(), options->config.end(), shrinks)) {
    run_session(model.session.get(), arguments, options);
    return;
  }
  RunOptions rest = *options;
  rest.config.erase(std::remove_if(rest.config.begin(), rest.config.end(), shrinks),
                    rest.config.end());
  run_session(model.session.get(), arguments, &rest);
  model.memory->trim();
}

struct Extent {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
};

Extent extent_of(const Value* value) {
  if (value == nullptr || value->kind() != ValueKind::kTensor) return {};
  const auto begin = reinterpret_cast<std::uintptr_t>(value->bytes());
  return {begin, begin + value->byte_size()};
}

void hand_through(const ValuePtr& input, ValuePtr& output) {
  if (!output) {
    // ONNX Runtime returns the input's own memory, which only that value keeps alive.
    output = input;
  } else if (output->shape() != input->shape()) {
    throw Error(ErrorCode::kRunFailed, "The output has shape " + format_shape(input->shape()) +
                                           " and its tensor " + format_shape(output->shape()) +
                                           ".");
  } else if (output->byte_size() > 0) {
    std::memmove(output->writable_bytes(), input->bytes(), output->byte_size());
  }
}

[[noreturn]] void refuse_closed() { throw Error(ErrorCode::kClosed, "The model is closed."); }

}  // namespace

Session::Session(Source source, Signature signature, const LoadOptions& options)
    : signature_(std::move(signature)),
      checks_symbols_(options.check_symbolic_dimensions),
      model_(load_model(std::move(source), signature_, options, tokenizer_table_)) {
  if (signature_.is_any()) signature_ = Signature::of(model_->current()->session.get());
  if (signature_.is_merged_decoder()) checks_symbols_ = false;
  std::map<std::string_view, std::size_t> inputs;
  for (const Port& port : signature_.inputs()) inputs.emplace(port.name, inputs.size());
  for (const Port& port : signature_.outputs()) {
    const auto same = inputs.find(port.name);
    passed_through_.push_back(same == inputs.end() ? kNotPassedThrough : same->second);
  }
}

LoadReport Session::report() const {
  const std::scoped_lock lock(reserving_);
  return is_closed_ ? last_report_ : model_->report();
}

std::shared_lock<std::shared_mutex> Session::enter() {
  // Looked at first, so that a stream of new runs cannot keep `close` waiting.
  if (!is_closed_) {
    std::shared_lock lock(in_use_);
    if (model_) return lock;
  }
  refuse_closed();
}

// Memory is compared, not tensors, since two views of one buffer would give garbage too.
void Session::check_destinations(const ValuePtr* inputs, const OutputSlot* outputs) const {
  thread_local std::vector<Extent> taken;
  taken.clear();
  const std::size_t input_count = signature_.inputs().size();
  for (std::size_t i = 0; i < signature_.outputs().size(); ++i) {
    if (!outputs[i].is_wanted || !outputs[i].value) continue;
    const Port& port = signature_.outputs()[i];
    const Value& destination = *outputs[i].value;
    const auto refuse = [&](const char* why) {
      return Error(ErrorCode::kInvalidArgument,
                   "The tensor for the output " + in_quotes(port.name) + why);
    };
    if (destination.type() != port.element || bits_of(destination.type()) == 0) {
      throw refuse(" is not a tensor of numbers of the output's type.");
    }
    if (!destination.is_writable()) throw refuse(" is read-only.");
    while (taken.size() < input_count) taken.push_back(extent_of(inputs[taken.size()].get()));
    const Extent own = extent_of(&destination);
    for (std::size_t other = 0; other < taken.size(); ++other) {
      if (std::max(own.begin, taken[other].begin) >= std::min(own.end, taken[other].end)) continue;
      const bool is_its_past = other < input_count && !port.overwrites.empty() &&
                               signature_.inputs()[other].name == port.overwrites &&
                               own.begin == taken[other].begin &&
                               destination.shape() == inputs[other]->shape();
      if (is_its_past) continue;
      throw refuse(other < input_count ? " is also an input. Alternate between two."
                                       : " is also another output's. Give each its own.");
    }
    taken.push_back(own);
  }
}

void Session::run(const ValuePtr* inputs, OutputSlot* outputs, const RunOptions* options) {
  const auto lock = enter();
  run_on(*model_, inputs, outputs, options);
}

void Session::run_on(const ModelInUse& in_use, const ValuePtr* inputs, OutputSlot* outputs,
                     const RunOptions* options) const {
  signature_.check_inputs(inputs, checks_symbols_);
  check_destinations(inputs, outputs);
  thread_local RunArguments reused;
  RunArguments& arguments = reused;
  arguments.clear();
  for (std::size_t i = 0; i < signature_.inputs().size(); ++i) {
    if (!inputs[i]) continue;
    arguments.input_names.push_back(signature_.inputs()[i].name.c_str());
    arguments.inputs.push_back(inputs[i]->get());
  }
  const std::vector<Port>& ports = signature_.outputs();
  // ONNX Runtime ignores the destination of an input that the graph hands through.
  const auto is_passed_through = [&](std::size_t i) {
    return passed_through_[i] != kNotPassedThrough && inputs[passed_through_[i]];
  };
  const auto is_written_in_place = [&](std::size_t i) {
    return outputs[i].value && !is_passed_through(i);
  };
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (!outputs[i].is_wanted) continue;
    arguments.output_names.push_back(ports[i].name.c_str());
    arguments.outputs.push_back(is_written_in_place(i) ? outputs[i].value->get() : nullptr);
  }
  if (arguments.outputs.empty()) throw Error(ErrorCode::kInvalidArgument, "No output is selected.");
  arguments.created.resize(ports.size());

  const auto model = in_use.for_run(options != nullptr ? options->cancellation.get() : nullptr);
  run_model(*model, arguments, options);

  // All are owned before anything can throw.
  for (std::size_t i = 0, next = 0; i < ports.size(); ++i) {
    OrtValue* result = outputs[i].is_wanted ? arguments.outputs[next++] : nullptr;
    if (!is_written_in_place(i)) arguments.created[i].reset(result);
  }
  for (std::size_t i = 0; i < ports.size(); ++i) {
    Owned<OrtValue> result = std::move(arguments.created[i]);
    if (!result) continue;
    if (is_passed_through(i)) {
      hand_through(inputs[passed_through_[i]], outputs[i].value);
    } else if (ports[i].element != ElementType::kUndefined) {
      outputs[i].value =
          std::make_shared<Value>(std::move(result), ValueKind::kTensor, ports[i].element);
    } else {
      outputs[i].value = Value::adopt(std::move(result));
    }
  }
}

Entries Session::metadata() {
  const auto lock = enter();
  return metadata_of(model_->current()->session.get());
}

std::string Session::end_profiling() {
  const auto lock = enter();
  return take_string(query<char*>(ort().SessionEndProfiling, model_->current()->session.get(),
                                  default_allocator()));
}

void Session::close() {
  {
    std::unique_lock lock(reserving_);
    if (!is_closed_) {
      last_report_ = model_->report();
      last_report_.is_packing = false;
    }
    is_closed_ = true;
    reservation_ended_.wait(lock, [this] { return awaited_reservations_ == 0; });
  }
  const std::scoped_lock lock(in_use_);
  model_.reset();
}

Reservation::Reservation(std::shared_ptr<Session> session, bool is_awaited)
    : session_(std::move(session)), is_awaited_(is_awaited) {
  const std::scoped_lock lock(session_->reserving_);
  if (session_->is_closed_) refuse_closed();
  model_ = session_->model_;
  if (is_awaited_) ++session_->awaited_reservations_;
}

void Reservation::run(const ValuePtr* inputs, OutputSlot* outputs, const RunOptions* options) {
  if (!model_) refuse_closed();
  // Declared first, so that `close` finds the reservation ended when it gets the lock.
  const std::shared_lock lock(session_->in_use_);
  const auto ending = [](Reservation* ended) { ended->end(); };
  const std::unique_ptr<Reservation, decltype(ending)> ends(this, ending);
  session_->run_on(*model_, inputs, outputs, options);
}

void Reservation::end() {
  if (!std::exchange(model_, nullptr) || !is_awaited_) return;
  const std::scoped_lock lock(session_->reserving_);
  --session_->awaited_reservations_;
  session_->reservation_ended_.notify_all();
}

}  // namespace sdkgen_core
