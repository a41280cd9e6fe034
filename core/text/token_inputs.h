#pragma once

#include <cstddef>
#include <vector>

#include "../base/json.h"
#include "../values/signature.h"
#include "token_batch.h"

namespace sdkgen_core {

// A tensor of int64 or int32 with the batch's shape.
ValuePtr tensor_of(const std::vector<std::int64_t>& numbers, const TokenBatch& batch,
                   ElementType type);

// The inputs of a text model, and which texts can share one of its runs.
class TokenInputs {
 public:
  TokenInputs(const Json& description, const Signature& signature, const Padding& padding);

  // The positions of the rows, in groups of one run each.
  std::vector<std::vector<std::size_t>> runs_of(const std::vector<Encoding>& rows) const;
  // In the shape that the model takes, which may have more rows.
  TokenBatch batch_of(std::vector<Encoding> rows) const;
  // `inputs` follows the signature.
  void fill(const TokenBatch& batch, std::vector<ValuePtr>& inputs) const;

 private:
  enum class Role : std::uint8_t { kIds, kMask, kTypeIds, kPositions };
  struct Input {
    Role role;
    std::size_t position;
    ElementType type;
  };

  bool can_join(std::size_t count, std::size_t shortest, std::size_t length) const;

  std::vector<Input> inputs_;
  bool has_mask_;
  std::size_t fixed_batch_;
  Padding padding_;
};

}  // namespace sdkgen_core
