#include "resampler.h"

#include <algorithm>
#include <array>
#include <utility>

namespace sdkgen_core {
namespace {

// A sum starts at half a level, so that cutting off its fraction rounds it.
constexpr std::int32_t kHalf = 1 << (FilterWeights::kBits - 1);

std::uint8_t level_of(std::int32_t sum) {
  return static_cast<std::uint8_t>(std::clamp(sum >> FilterWeights::kBits, 0, 255));
}

void to_levels(const std::vector<std::int32_t>& sums, std::uint8_t* levels) {
  for (std::size_t start = 0; start < sums.size(); start += kBlock) {
    std::array<std::uint8_t, kBlock> block{};
    for (std::size_t i = 0; i < kBlock; ++i) block[i] = level_of(sums[start + i]);
    std::copy(block.begin(), block.end(), levels + start);
  }
}

void resize_grey_row(const FilterWeights& filter, const std::uint8_t* row, std::uint8_t* resized) {
  for (const FilterWeights::Window& window : filter.windows) {
    const std::int32_t* weights = &filter.weights[window.first_weight];
    const std::uint8_t* pixels = row + window.first;
    std::int32_t grey = kHalf;
    for (std::size_t i = 0; i < window.count; ++i) grey += pixels[i] * weights[i];
    *resized++ = level_of(grey);
  }
}

void resize_colour_row(const FilterWeights& filter, const RowFormat& format,
                       const std::uint8_t* row, std::uint8_t* resized) {
  const std::uint8_t* reds = row + format.starts[0];
  const std::uint8_t* greens = row + format.starts[1];
  const std::uint8_t* blues = row + format.starts[2];
  const std::size_t step = format.step;
  for (const FilterWeights::Window& window : filter.windows) {
    const std::int32_t* weights = &filter.weights[window.first_weight];
    std::int32_t red = kHalf;
    std::int32_t green = kHalf;
    std::int32_t blue = kHalf;
    for (std::size_t i = 0, x = window.first * step; i < window.count; ++i, x += step) {
      red += reds[x] * weights[i];
      green += greens[x] * weights[i];
      blue += blues[x] * weights[i];
    }
    *resized++ = level_of(red);
    *resized++ = level_of(green);
    *resized++ = level_of(blue);
  }
}

}  // namespace

void resize_row(const FilterWeights& filter, const RowFormat& format, const std::uint8_t* row,
                std::uint8_t* resized) {
  if (format.channels == 1) {
    resize_grey_row(filter, row, resized);
  } else {
    resize_colour_row(filter, format, row, resized);
  }
}

ColumnResizer::ColumnResizer(const FilterWeights& filter, std::size_t row_size, Receiver receiver)
    : filter_(filter),
      row_size_(in_whole_blocks(row_size)),
      receiver_(std::move(receiver)),
      recent_rows_(kGroup * row_size_),
      sums_(filter.windows.size()),
      finished_row_(row_size_) {}

bool ColumnResizer::needs(std::size_t index) const {
  return finished_ < sums_.size() && filter_.windows[finished_].first <= index;
}

std::uint8_t* ColumnResizer::room_for(std::size_t index) {
  return &recent_rows_[index % kGroup * row_size_];
}

void ColumnResizer::add(std::size_t index) {
  for (std::size_t i = finished_; i < sums_.size() && filter_.windows[i].first <= index; ++i) {
    const std::size_t arrived = index + 1 - filter_.windows[i].first;
    const bool is_complete = arrived == filter_.windows[i].count;
    const std::size_t waiting = ((arrived - 1) % kGroup) + 1;
    if (is_complete || waiting == kGroup) add_group(i, arrived - waiting, waiting);
    if (!is_complete) continue;
    const std::vector<std::int32_t> sums = std::move(sums_[i]);
    to_levels(sums, finished_row_.data());
    receiver_(finished_++, finished_row_.data());
  }
}

// `first` counts from the start of the resized row's window.
void ColumnResizer::add_group(std::size_t resized, std::size_t first, std::size_t count) {
  const FilterWeights::Window& window = filter_.windows[resized];
  std::array<const std::uint8_t*, kGroup> rows{};
  std::array<std::int32_t, kGroup> weights{};
  for (std::size_t i = 0; i < kGroup; ++i) {
    rows[i] = room_for(window.first + first + i);
    if (i < count) weights[i] = filter_.weights[window.first_weight + first + i];
  }
  sums_[resized].resize(row_size_, kHalf);
  std::int32_t* sums = sums_[resized].data();
  for (std::size_t start = 0; start < row_size_; start += kBlock) {
    std::array<std::int32_t, kBlock> block{};
    for (std::size_t i = 0; i < kBlock; ++i) {
      const std::size_t x = start + i;
      block[i] = (rows[0][x] * weights[0]) + (rows[1][x] * weights[1]) + (rows[2][x] * weights[2]) +
                 (rows[3][x] * weights[3]);
    }
    for (std::size_t i = 0; i < kBlock; ++i) sums[start + i] += block[i];
  }
}

}  // namespace sdkgen_core
