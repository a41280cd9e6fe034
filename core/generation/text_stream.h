#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "../text/tokenizer.h"

namespace sdkgen_core {

// Gets each new piece of text, which is never empty and has only whole characters.
using TextListener = std::function<void(std::string_view piece)>;

// Turns tokens into text as they come, up to the first stop text.
class TextStream {
 public:
  // The text continues that of `before`, which decides whether it starts with a space. `listener`
  // may be empty. The other arguments must outlive this.
  TextStream(const Tokenizer& tokenizer, const std::vector<std::int32_t>& before,
             const std::vector<std::string>& stop_texts, TextListener listener);

  void add(std::int32_t token);
  // Gives out what was held back. If `is_cut_short`, the start of a last character is dropped.
  void finish(bool is_cut_short);

  bool has_met_stop_text() const { return has_met_stop_text_; }
  // All pieces so far, once it is finished.
  const std::string& text() const { return text_; }

 private:
  std::string unused_text(const std::string& decoded) const;
  void append(std::string_view more, bool is_last);

  const Tokenizer& tokenizer_;
  const std::vector<std::string>& stop_texts_;
  TextListener listener_;
  // A token's text can depend on the one before, so the last that were used stay in front.
  std::vector<std::int64_t> recent_;
  std::size_t used_count_;
  std::string used_text_;
  std::string text_;
  // The rest of `text_` may be the start of a stop text.
  std::size_t given_ = 0;
  bool has_met_stop_text_ = false;
};

}  // namespace sdkgen_core
