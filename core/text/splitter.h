#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <variant>
#include <vector>

#include "pattern.h"
#include "rewriter.h"

namespace sdkgen_core {

// Cuts text into the words that the model sees one at a time. Each stage cuts or rewrites the
// words of the stage before.
class Splitter {
 public:
  using Buffers = std::vector<Rewriter::Buffers>;
  // No word is empty.
  using Take = std::function<void(std::string_view word)>;

  explicit Splitter(TableFields& fields);

  Buffers buffers() const { return Buffers(stages_.size()); }
  void split(const RewriteStep::Input& input, Buffers& buffers, const Take& take) const;

 private:
  // The kinds of the parts that a pattern cuts a text into are 1 for a match, and 0 for the rest.
  struct Cut {
    Pattern pattern;
    // A bit for each kind.
    std::uint32_t removed;
    // A bit for each kind on the left and kind on the right that stay one word.
    std::uint32_t joined;
  };
  class Run;

  std::vector<std::variant<Cut, Rewriter>> stages_;
};

}  // namespace sdkgen_core
