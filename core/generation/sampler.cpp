#include "sampler.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <random>
#include <string>

#include "../base/errors.h"

namespace sdkgen_core {
namespace {

constexpr float kNever = -std::numeric_limits<float>::infinity();

void require(bool holds, const char* option, const char* range) {
  if (holds) return;
  throw Error(ErrorCode::kInvalidArgument,
              std::string("The option '") + option + "' must be " + range + ".");
}

std::uint64_t new_seed() {
  std::random_device device;
  return (std::uint64_t{device()} << 32U) | device();
}

// The first of the highest, or the end if none is a number. Few blocks hold a new best, and the
// processor can compare a whole block at once.
std::size_t best_of(const std::vector<float>& scores) {
  constexpr std::size_t kBlock = 64;
  std::size_t best = scores.size();
  float highest = kNever;
  for (std::size_t start = 0; start < scores.size(); start += kBlock) {
    const std::size_t end = std::min(start + kBlock, scores.size());
    if (end - start == kBlock) {
      int higher = 0;
      for (std::size_t i = 0; i < kBlock; ++i) higher += scores[start + i] > highest ? 1 : 0;
      if (higher == 0) continue;
    }
    for (std::size_t id = start; id < end; ++id) {
      if (scores[id] > highest) highest = scores[best = id];
    }
  }
  return best;
}

}  // namespace

Sampler::Sampler(const GenerationOptions& options)
    : temperature_(options.temperature.value_or(
          options.top_k != 0 || options.top_p != 1 || options.seed ? 1.0F : 0.0F)),
      top_k_(static_cast<std::size_t>(options.top_k)),
      top_p_(options.top_p),
      penalty_(options.repetition_penalty),
      state_(options.seed ? static_cast<std::uint64_t>(*options.seed) : new_seed()) {
  require(std::isfinite(temperature_) && temperature_ >= 0, "temperature", "zero or more");
  require(options.top_k >= 0, "topK", "zero or more");
  require(top_p_ > 0 && top_p_ <= 1, "topP", "above 0, and at most 1");
  require(std::isfinite(penalty_) && penalty_ > 0, "repetitionPenalty", "above 0");
}

void Sampler::penalize(std::vector<float>& scores, const std::vector<std::int32_t>& earlier) {
  is_penalized_.assign(scores.size(), false);
  for (const std::int32_t token : earlier) {
    const auto id = static_cast<std::size_t>(token);
    if (id >= scores.size() || is_penalized_[id]) continue;
    is_penalized_[id] = true;
    scores[id] = scores[id] < 0 ? scores[id] * penalty_ : scores[id] / penalty_;
  }
}

void Sampler::gather(const std::vector<float>& scores, float best) {
  // Scores that tie with the k-th stay.
  float least = kNever;
  if (top_k_ > 0 && top_k_ < scores.size()) {
    std::vector<float> top(top_k_, kNever);
    for (const float score : scores) {
      if (!(score > top.front())) continue;
      std::pop_heap(top.begin(), top.end(), std::greater<>());
      top.back() = score;
      std::push_heap(top.begin(), top.end(), std::greater<>());
    }
    least = top.front();
  }
  candidates_.clear();
  for (std::size_t id = 0; id < scores.size(); ++id) {
    if (!(scores[id] >= least)) continue;
    const double weight = std::exp((double{scores[id]} - double{best}) / double{temperature_});
    if (weight > 0) candidates_.push_back({weight, static_cast<std::int32_t>(id)});
  }
}

// Keeps the fewest tokens whose chances add up to top-p.
void Sampler::keep_likeliest() {
  const double total = total_weight();
  // All that lie below this cannot add up to what is dropped, so they need no sorting.
  const double least = total * (1 - double{top_p_}) / static_cast<double>(candidates_.size());
  const auto is_unlikely = [&](const Candidate& each) {
    return each.weight < std::min(least, 1.0);
  };
  candidates_.erase(std::remove_if(candidates_.begin(), candidates_.end(), is_unlikely),
                    candidates_.end());
  // Ties go by id, since each standard library sorts equal things in its own way.
  std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& a, const Candidate& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.id < b.id;
  });
  std::size_t count = 0;
  for (double sum = 0; count < candidates_.size() && sum < total * double{top_p_}; ++count) {
    sum += candidates_[count].weight;
  }
  candidates_.resize(count);
}

double Sampler::total_weight() const {
  double total = 0;
  for (const Candidate& candidate : candidates_) total += candidate.weight;
  return total;
}

// SplitMix64. The standard library's distributions differ between platforms.
double Sampler::next_fraction() {
  std::uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return static_cast<double>((bits ^ (bits >> 31U)) >> 11U) * 0x1p-53;
}

std::int32_t Sampler::choose(std::vector<float>& scores, const std::vector<std::int32_t>& earlier) {
  if (penalty_ != 1) penalize(scores, earlier);
  const std::size_t best = best_of(scores);
  if (best == scores.size()) {
    throw Error(ErrorCode::kRunFailed,
                "The model gave no token a score that is a number. A float16 model does that when "
                "it overflows: try its float32 or int4 export.");
  }
  if (temperature_ == 0 || std::isinf(scores[best])) return static_cast<std::int32_t>(best);
  gather(scores, scores[best]);
  if (top_p_ < 1) keep_likeliest();
  double left = next_fraction() * total_weight();
  for (const Candidate& candidate : candidates_) {
    left -= candidate.weight;
    if (left < 0) return candidate.id;
  }
  return candidates_.back().id;
}

}  // namespace sdkgen_core
