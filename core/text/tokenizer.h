#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sdkgen_core {

// Positions in a text's bytes.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct EncodeOptions {
  // Puts the model's own tokens around the text, such as [CLS] and [SEP].
  bool add_special_tokens = true;
  // A special token's spelling becomes that token, unless a part of it lies in one of these.
  std::vector<TextSpan> plain_spans;
  // With the special tokens. Zero is no limit. Of a pair, the longer text is cut first.
  std::size_t max_tokens = 0;
  // Cuts the start of a text that is too long, and not its end.
  bool truncates_left = false;
};

struct Encoding {
  std::vector<std::int32_t> ids;
  std::vector<std::int32_t> type_ids;
};

// Reads a table that sdkgen compiled from a tokenizer.json, where it lies. Several threads may use
// it at once. Text is UTF-8.
class Tokenizer {
 public:
  // The table may have any alignment, and must outlive this. `label` names it in errors. Throws
  // kTokenizerDamaged.
  Tokenizer(const std::uint8_t* table, std::size_t size, const std::string& label);
  Tokenizer(const Tokenizer&) = delete;
  Tokenizer& operator=(const Tokenizer&) = delete;
  ~Tokenizer();

  // Differs between vocabularies, and not between releases of sdkgen.
  std::string fingerprint() const;
  // One more than the highest id.
  std::size_t size() const;

  Encoding encode(std::string_view text, std::optional<std::string_view> pair,
                  const EncodeOptions& options) const;
  // Ids that no token has are left out.
  std::string decode(const std::vector<std::int64_t>& ids, bool skip_special_tokens) const;
  std::optional<std::int32_t> id_of(std::string_view token) const;
  std::optional<std::string> token_of(std::int64_t id) const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace sdkgen_core
