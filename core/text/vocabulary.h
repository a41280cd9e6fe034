#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "table_fields.h"
#include "trie.h"

namespace sdkgen_core {

enum class TokenFlag : std::uint8_t {
  kExists = 1,
  kSpecial = 2,
  kSkippedInDecoding = 4,
  kTakesSpacesBefore = 8,
  kTakesSpacesAfter = 16,
  kSingleWord = 32,
};

class Vocabulary {
 public:
  explicit Vocabulary(TableFields& fields)
      : flags_(fields.bytes()), spellings_(fields), model_ids_(fields), added_ids_(fields) {}

  std::size_t size() const { return flags_.size(); }
  bool holds(std::int64_t id) const {
    return static_cast<std::uint64_t>(id) < size() &&
           has(static_cast<std::uint32_t>(id), TokenFlag::kExists);
  }
  bool has(std::uint32_t id, TokenFlag flag) const {
    return (flags_[id] & static_cast<std::uint8_t>(flag)) != 0;
  }
  std::string_view spelling(std::uint32_t id) const { return spellings_[id]; }
  std::uint32_t id_of(std::string_view token) const {
    const std::uint32_t added = added_ids_.find(token);
    return added != kNoId ? added : model_ids_.find(token);
  }
  // Without the tokens that were only added.
  const Trie& model_ids() const { return model_ids_; }

 private:
  TableArray<std::uint8_t> flags_;
  TableStrings spellings_;
  Trie model_ids_;
  Trie added_ids_;
};

}  // namespace sdkgen_core
