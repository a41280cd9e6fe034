#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "table_fields.h"

namespace sdkgen_core {

class RewriteStep {
 public:
  struct Input {
    std::string_view text;
    // Whether nothing, not even an added token, comes before it.
    bool is_first;
    // For check_growth.
    std::size_t limit;
  };

  RewriteStep() = default;
  RewriteStep(const RewriteStep&) = delete;
  RewriteStep& operator=(const RewriteStep&) = delete;
  virtual ~RewriteStep() = default;

  // `result` is empty at first, and the text is not.
  virtual void apply(const Input& input, std::string& result) const = 0;
};

// Normalizes text.
class Rewriter {
 public:
  using Buffers = std::array<std::string, 2>;

  explicit Rewriter(TableFields& fields);

  // The result is the input's text, or lies in `buffers`.
  std::string_view apply(RewriteStep::Input input, Buffers& buffers) const;

 private:
  std::vector<std::unique_ptr<const RewriteStep>> steps_;
};

// The halves of Unicode's normal forms that depend on a character's neighbours.
std::unique_ptr<const RewriteStep> read_reordering(TableFields& fields);
std::unique_ptr<const RewriteStep> read_composing(TableFields& fields);

}  // namespace sdkgen_core
