#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "table_fields.h"

namespace sdkgen_core {

// The merges that wait in a word: the lowest rank first, and of those the leftmost.
//
// A heap alone would cost a long word more for each byte, the longer it is. So there the positions
// of each rank wait in a list, and only merges that overtake the current list go to the heap.
class MergeQueue {
 public:
  // A rank and a position.
  using Entry = std::pair<std::uint32_t, std::uint32_t>;

  // The queue must be empty.
  void start_word(std::size_t symbols) { first_listed_rank_ = symbols < kLongWord ? kNoId : 0; }

  void push(Entry entry) {
    if (entry.first >= first_listed_rank_) {
      lists_[entry.first].push_back(entry.second);
      return;
    }
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
  }

  bool pop(Entry& entry) {
    if (heap_.empty() && taken_ == list_.size() && !take_next_list()) return false;
    if (taken_ < list_.size()) {
      entry = {first_listed_rank_ - 1, list_[taken_]};
      if (heap_.empty() || entry < heap_.front()) {
        ++taken_;
        return true;
      }
    }
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    entry = heap_.back();
    heap_.pop_back();
    return true;
  }

 private:
  static constexpr std::size_t kLongWord = 1024;

  bool take_next_list() {
    if (lists_.empty()) return false;
    first_listed_rank_ = lists_.begin()->first + 1;
    list_ = std::move(lists_.begin()->second);
    lists_.erase(lists_.begin());
    taken_ = 0;
    // It is in order already, unless several merges make the same token.
    if (!std::is_sorted(list_.begin(), list_.end())) std::sort(list_.begin(), list_.end());
    return true;
  }

  std::uint32_t first_listed_rank_ = kNoId;
  std::vector<Entry> heap_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> lists_;
  // The positions of the rank before `first_listed_rank_`.
  std::vector<std::uint32_t> list_;
  std::size_t taken_ = 0;
};

}  // namespace sdkgen_core
