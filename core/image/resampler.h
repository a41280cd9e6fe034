#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "filter_weights.h"
#include "row_format.h"

// The two passes of a resize. They round as Pillow's do, and so give the levels that models were
// trained on. ONNX Runtime's Resize gives others, and cannot take a rotated picture row by row.
namespace sdkgen_core {

// Changes the width of a row. The result is packed RGB or grey.
void resize_row(const FilterWeights& filter, const RowFormat& format, const std::uint8_t* row,
                std::uint8_t* resized);

// Changes the height of a picture as its rows go by, and holds only a few of them.
class ColumnResizer {
 public:
  using Receiver = std::function<void(std::size_t index, const std::uint8_t* row)>;

  // `receiver` gets each resized row as soon as it is complete. `filter` must outlive this.
  ColumnResizer(const FilterWeights& filter, std::size_t row_size, Receiver receiver);

  // Whether a row counts at all. The nearest filter passes over most.
  bool needs(std::size_t index) const;
  // Where to write a row before `add` is called with the same index. Indices only go up.
  std::uint8_t* room_for(std::size_t index);
  void add(std::size_t index);

 private:
  // Rows are added to a sum this many at once. An enlarged row is made of no more, so it is
  // finished in one step, and there are never more than a few unfinished sums.
  static constexpr std::size_t kGroup = 4;

  void add_group(std::size_t resized, std::size_t first, std::size_t count);

  const FilterWeights& filter_;
  std::size_t row_size_;
  Receiver receiver_;
  std::vector<std::uint8_t> recent_rows_;
  // For each resized row. Empty unless it is begun and unfinished.
  std::vector<std::vector<std::int32_t>> sums_;
  std::vector<std::uint8_t> finished_row_;
  std::size_t finished_ = 0;
};

}  // namespace sdkgen_core
