// Answers questions about a tokenizer's table, one on each line. Strings are in hexadecimal, after
// an x. An answer starts with its error code, or with 0.

#include <iostream>
#include <sstream>

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/text/tokenizer.h"

namespace {

using namespace sdkgen_core;

std::optional<std::string> read_string(std::istream& words) {
  std::string word;
  if (!(words >> word)) return std::nullopt;
  const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
  std::string bytes;
  for (std::size_t at = 1; at + 1 < word.size(); at += 2) {
    bytes += static_cast<char>(16 * digit(word[at]) + digit(word[at + 1]));
  }
  return bytes;
}

std::string spelled(const std::string& bytes) {
  return " x" + to_hex(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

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

int main() {
  std::ios::sync_with_stdio(false);
  Session session;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    try {
      const std::string answer = session.answer(words);
      std::cout << 0 << answer << std::endl;
    } catch (const Error& error) {
      std::cout << static_cast<int>(error.code()) << ' ' << error.what() << std::endl;
    }
  }
}
