// Answers questions about a tokenizer's table.

#include "core/text/tokenizer.h"
#include "dialogue.h"

namespace {

using namespace sdkgen_core;

class Session {
 public:
  std::string answer(std::istream& words) {
    std::string verb;
    words >> verb;
    if (verb == "open") return open(words);
    if (verb == "encode") return encode(words);
    if (verb == "decode") return decode(words);
    if (verb == "id") {
      const auto id = tokenizer_->id_of(*read_string(words));
      return id ? " " + std::to_string(*id) : "";
    }
    std::int64_t id = 0;
    words >> id;
    const auto token = tokenizer_->token_of(id);
    return token ? spelled(*token) : "";
  }

 private:
  std::string open(std::istream& words) {
    std::size_t offset = 0;
    words >> offset;
    const std::string table = std::string(offset, '-') + *read_string(words);
    tokenizer_.reset();
    // Of the exact size, so that a sanitizer sees a read past the end.
    memory_ = std::vector<std::uint8_t>(table.begin(), table.end());
    tokenizer_.emplace(memory_.data() + offset, memory_.size() - offset, "The table");
    return " " + std::to_string(tokenizer_->size()) + spelled(tokenizer_->fingerprint());
  }

  std::string encode(std::istream& words) const {
    EncodeOptions options;
    bool matches_special = true;
    words >> options.add_special_tokens >> matches_special >> options.max_tokens >>
        options.truncates_left;
    if (!matches_special) options.plain_spans = {{0, SIZE_MAX}};
    const auto text = read_string(words);
    const auto pair = read_string(words);
    const Encoding encoding = tokenizer_->encode(*text, pair, options);
    std::string result;
    for (const auto* numbers : {&encoding.ids, &encoding.type_ids}) {
      for (const std::int32_t number : *numbers) result += " " + std::to_string(number);
    }
    return result;
  }

  std::string decode(std::istream& words) const {
    bool skips_special = false;
    words >> skips_special;
    std::vector<std::int64_t> ids;
    for (std::int64_t id = 0; words >> id;) ids.push_back(id);
    return spelled(tokenizer_->decode(ids, skips_special));
  }

  std::vector<std::uint8_t> memory_;
  std::optional<Tokenizer> tokenizer_;
};

}  // namespace

int main() { answer_each_line(Session()); }
