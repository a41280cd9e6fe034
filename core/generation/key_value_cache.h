#pragma once

#include <cstddef>
#include <vector>

#include "../base/json.h"
#include "../base/posix_file.h"
#include "../run/session.h"

namespace sdkgen_core {

// What a language model remembers of the tokens that it has read. Its pages come straight from the
// system, and cost memory only once they are written. A run that fails leaves it as it was.
class KeyValueCache {
 public:
  // `description` is a list of tensors, as sdkgen/tasks/descriptions.py writes it.
  KeyValueCache(const Json& description, const Signature& signature);

  std::size_t length() const { return length_; }

  // Sets the past inputs and the present outputs of a run that reads `added` more tokens.
  void lend(std::size_t added, std::vector<ValuePtr>& inputs, std::vector<OutputSlot>& outputs);
  // Follows that run, if it succeeded.
  void advance(std::size_t added);
  // Forgets all but the first `length` tokens.
  void shorten(std::size_t length);
  // Gives back the memory that only a run needs.
  void rest();

 private:
  // One layer's keys or values: for each head, a row of tokens.
  struct Tensor {
    std::size_t past = 0;
    std::size_t present = 0;
    ElementType type = ElementType::kUndefined;
    // The count of tokens is the size before the last.
    Shape shape;
    std::size_t rows = 0;
    std::size_t token_bytes = 0;
    // Then rows have room to grow, and the model appends to them. Otherwise they lie end to end,
    // and the model copies them into `spare`.
    bool is_in_place = false;
    Mapping pages;
    Mapping spare;
    // In place, all of `pages`, and how many tokens that is.
    ValuePtr whole;
    std::size_t capacity = 0;

    Mapping reserve(std::size_t tokens) const;
    ValuePtr view(const Mapping& memory, std::size_t tokens) const;
    void grow(std::size_t length, std::size_t needed);
  };

  std::vector<Tensor> tensors_;
  std::size_t first_room_ = 0;
  std::size_t length_ = 0;
};

}  // namespace sdkgen_core
