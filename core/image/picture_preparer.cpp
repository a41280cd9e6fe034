#include "picture_preparer.h"

#include <algorithm>
#include <vector>

#include "../tasks/small_graph.h"
#include "picture_layout.h"
#include "pixel_rows.h"
#include "resampler.h"

namespace sdkgen_core {
namespace {

using Channels = PictureSettings::Channels;

// The input's levels, with a plane for each channel. Resized rows are turned upright on the way in.
class Canvas {
 public:
  Canvas(const PictureSettings& settings, const PictureLayout& layout)
      : planes_(settings.channels == Channels::kGrey ? 1 : 3),
        plane_size_(static_cast<std::size_t>(settings.width * settings.height)),
        is_bgr_(settings.channels == Channels::kBgr),
        row_length_(layout.is_transposed ? layout.y.count : layout.x.count) {
    Shape shape{static_cast<std::int64_t>(planes_), settings.height, settings.width};
    if (settings.has_batch) shape.insert(shape.begin(), 1);
    levels_ = Value::allocate(ElementType::kUInt8, shape, false);
    const PixelColour& fill = settings.fill;
    for (std::size_t c = 0; c < planes_; ++c) {
      std::fill_n(plane(c), plane_size_,
                  planes_ == 1 ? luma_of(fill[0], fill[1], fill[2]) : fill[c]);
    }
    corner_ = (start_of(layout.y) * settings.width) + start_of(layout.x);
    pixel_step_ = layout.x.is_reversed ? -1 : 1;
    row_step_ = layout.y.is_reversed ? -settings.width : settings.width;
    if (layout.is_transposed) std::swap(pixel_step_, row_step_);
  }

  // A grey row goes into every plane.
  void draw_row(std::size_t index, const std::uint8_t* row, std::size_t channels) const {
    const std::int64_t step = pixel_step_;
    const std::int64_t length = row_length_;
    for (std::size_t c = 0; c < planes_; ++c) {
      std::uint8_t* start = plane(c) + corner_ + (static_cast<std::int64_t>(index) * row_step_);
      const std::uint8_t* levels = row + (c % channels);
      for (std::int64_t x = 0; x < length; ++x) {
        start[x * step] = levels[static_cast<std::size_t>(x) * channels];
      }
    }
  }

  const ValuePtr& levels() const { return levels_; }

 private:
  static std::int64_t start_of(const PictureAxis& axis) {
    return axis.is_reversed ? axis.position + axis.count - 1 : axis.position;
  }

  std::uint8_t* plane(std::size_t colour) const {
    return levels_->writable_bytes() + ((is_bgr_ ? 2 - colour : colour) * plane_size_);
  }

  std::size_t planes_;
  std::size_t plane_size_;
  bool is_bgr_;
  std::int64_t row_length_;
  ValuePtr levels_;
  // Where in a plane the first pixel of the first row goes, and how far on the next ones go.
  std::int64_t corner_ = 0;
  std::int64_t pixel_step_ = 0;
  std::int64_t row_step_ = 0;
};

ValuePtr resized_levels(const Picture& picture, const PictureSettings& settings,
                        const PictureLayout& layout, const Cancellation* cancellation) {
  const bool is_transposed = layout.is_transposed;
  const FilterWeights across(is_transposed ? layout.y : layout.x, settings.filter);
  const FilterWeights down(is_transposed ? layout.x : layout.y, settings.filter);
  PixelRows rows(picture, settings, {across.first, down.first, across.count, down.count});
  const RowFormat format = rows.format();
  const std::size_t channels = format.channels;
  const Canvas canvas(settings, layout);

  // Pillow resizes the upright picture's width first. The order matters, since the first pass clips
  // what a cubic overshoots. So the rows of a transposed picture are resized last.
  std::vector<std::uint8_t> resized(across.windows.size() * channels);
  const std::size_t row_size = is_transposed ? format.size : resized.size();
  ColumnResizer columns(down, row_size, [&](std::size_t index, const std::uint8_t* row) {
    Cancellation::check(cancellation);
    if (is_transposed) resize_row(across, format, row, resized.data());
    canvas.draw_row(index, is_transposed ? resized.data() : row, channels);
  });
  for (std::size_t y = 0; y < down.count; ++y) {
    Cancellation::check(cancellation);
    if (!columns.needs(y)) continue;
    if (is_transposed) {
      std::copy_n(rows.read(y), row_size, columns.room_for(y));
    } else {
      resize_row(across, format, rows.read(y), columns.room_for(y));
    }
    columns.add(y);
  }
  return canvas.levels();
}

}  // namespace

struct PicturePreparer::Parts {
  explicit Parts(const Json& description)
      : settings(description), normalising(description["graph"].text) {}

  PictureSettings settings;
  SmallGraph normalising;
};

PicturePreparer::PicturePreparer(const Json& description)
    : parts_(std::make_unique<const Parts>(description)) {}

PicturePreparer::~PicturePreparer() = default;

PreparedPicture PicturePreparer::prepare(const Picture& picture,
                                         const Cancellation* cancellation) const {
  check_picture(picture);
  const PictureLayout layout = lay_out(picture, parts_->settings);
  const ValuePtr levels = resized_levels(picture, parts_->settings, layout, cancellation);
  return {parts_->normalising.run({levels}), layout.placement};
}

}  // namespace sdkgen_core
