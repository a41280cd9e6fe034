#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "table_fields.h"
#include "trie.h"

namespace sdkgen_core {

using TokenIds = std::vector<std::uint32_t>;

// The tokens such as <0xE2> that a model with byte fallback spells unknown text with.
class ByteTokens {
 public:
  explicit ByteTokens(TableFields& fields) : ids_(fields.bytes()) {}

  std::uint32_t operator[](char byte) const { return ids_[static_cast<std::uint8_t>(byte)]; }
  bool cover(std::string_view text) const {
    const auto has_token = [&](char byte) { return (*this)[byte] != kNoId; };
    return ids_.size() > 0 && std::all_of(text.begin(), text.end(), has_token);
  }

 private:
  TableArray<std::uint32_t> ids_;
};

// Turns words into ids, and keeps its working memory from one word to the next. For one thread.
class WordEncoder {
 public:
  WordEncoder() = default;
  WordEncoder(const WordEncoder&) = delete;
  WordEncoder& operator=(const WordEncoder&) = delete;
  virtual ~WordEncoder() = default;

  // `word` is not empty.
  virtual void append(std::string_view word, TokenIds& ids) = 0;
};

class WordModel {
 public:
  WordModel() = default;
  WordModel(const WordModel&) = delete;
  WordModel& operator=(const WordModel&) = delete;
  virtual ~WordModel() = default;

  virtual std::unique_ptr<WordEncoder> encoder() const = 0;
};

// A model whose `Encoder` is made from `Data`, which is read from the table.
template <typename Data, typename Encoder>
class WordModelOf : public WordModel {
 public:
  WordModelOf(TableFields& fields, const Trie& ids) : data_(fields, ids) {}

  std::unique_ptr<WordEncoder> encoder() const override { return std::make_unique<Encoder>(data_); }

 private:
  Data data_;
};

std::unique_ptr<const WordModel> read_wordpiece(TableFields& fields, const Trie& ids);
std::unique_ptr<const WordModel> read_bpe(TableFields& fields, const Trie& ids);
std::unique_ptr<const WordModel> read_unigram(TableFields& fields, const Trie& ids);

}  // namespace sdkgen_core
