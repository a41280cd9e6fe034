#include "discarder.h"

#include <algorithm>
#include <chrono>

namespace sdkgen_core {
namespace {

// A fast core fills about a megabyte of small pages in this time, or two large ones.
constexpr std::chrono::microseconds kInterval(500);
// A model without a larger weight has no megabytes to spare for the window.
constexpr std::size_t kSmallestWithWindow = 64U << 20U;
constexpr std::size_t kWindowSize = 4 * kLargePage;

}  // namespace

Discarder::Discarder(const Mapping& pages, std::size_t head_size)
    : pages_(pages), head_size_(head_size) {
  const bool has_large_pages = pages_.advise_page_size(0, pages_.size(), false);
  if (!has_large_pages || pages_.size() < kSmallestWithWindow) {
    repeater_.emplace(kInterval, [this] { discard_all_but(0); });
    return;
  }
  advise_window(true);
  repeater_.emplace(kInterval / 2, [this] { follow_writer(); });
}

// The search and the window go on at the buffer's start when they reach its end, since the buffer
// is cleared, then filled, then hashed. A writer that is not found only stays slow.
std::size_t Discarder::find_writer() const {
  const std::size_t count = (pages_.size() + kLargePage - 1) / kLargePage;
  for (std::size_t ahead = (kSmallestWithWindow / kLargePage) - 1; ahead > 0; --ahead) {
    const std::size_t offset = ((front_ / kLargePage) + ahead) % count * kLargePage;
    if (pages_.is_present(std::max(offset, head_size_))) return offset;
  }
  return front_;
}

void Discarder::follow_writer() {
  const std::size_t front = find_writer();
  // Discarding the page that is being written would only make the system clear it again.
  discard_all_but(front);
  if (front == front_) return;
  advise_window(false);
  front_ = front;
  advise_window(true);
}

// Of the first large page, only the head stays.
void Discarder::discard_all_but(std::size_t front) const {
  if (front > 0) pages_.discard(head_size_, front - head_size_);
  const std::size_t rest = front > 0 ? front + kLargePage : head_size_;
  if (rest < pages_.size()) pages_.discard(rest, pages_.size() - rest);
}

// It leaves out the first large page, which discarding would split.
void Discarder::advise_window(bool is_large) const {
  const std::size_t begin = std::max(front_, kLargePage);
  const std::size_t before_end = std::min(kWindowSize, pages_.size() - begin);
  pages_.advise_page_size(begin, before_end, is_large);
  pages_.advise_page_size(kLargePage, kWindowSize - before_end, is_large);
}

}  // namespace sdkgen_core
