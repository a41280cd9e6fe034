#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../tables/generation_options.h"

namespace sdkgen_core {

// Chooses each next token. The steps and their order are those of transformers: repetition penalty,
// temperature, top-k, top-p.
class Sampler {
 public:
  // Throws kInvalidArgument for an option that is out of its range.
  explicit Sampler(const GenerationOptions& options);

  // It changes `scores`. `earlier` has the prompt and the tokens that were chosen since.
  std::int32_t choose(std::vector<float>& scores, const std::vector<std::int32_t>& earlier);

 private:
  struct Candidate {
    double weight;
    std::int32_t id;
  };

  void penalize(std::vector<float>& scores, const std::vector<std::int32_t>& earlier);
  void gather(const std::vector<float>& scores, float best);
  void keep_likeliest();
  double total_weight() const;
  double next_fraction();

  float temperature_;
  std::size_t top_k_;
  float top_p_;
  float penalty_;
  std::uint64_t state_;
  std::vector<Candidate> candidates_;
  std::vector<bool> is_penalized_;
};

}  // namespace sdkgen_core
