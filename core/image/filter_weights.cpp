#include "filter_weights.h"

#include <algorithm>
#include <cmath>

namespace sdkgen_core {
namespace {

using Filter = PictureSettings::Filter;

constexpr std::int32_t kWhole = 1 << FilterWeights::kBits;

double triangle(double distance) { return std::max(0.0, 1 - distance); }

// Keys' cubic with a = -0.5.
double cubic(double distance) {
  if (distance < 1) return (((1.5 * distance) - 2.5) * distance * distance) + 1;
  if (distance < 2) return ((((2.5 - (0.5 * distance)) * distance) - 4) * distance) + 2;
  return 0;
}

double step_of(const PictureAxis& axis) {
  return static_cast<double>(axis.size) / static_cast<double>(axis.resized);
}

void add_nearest(const PictureAxis& axis, FilterWeights& made) {
  // Pillow adds up its steps, and their rounding decides a centre that falls between two pixels.
  // Only the crop of a very thin picture starts so far in that the sum would take long.
  constexpr std::int64_t kMostSkippedSteps = 1 << 20;
  const std::int64_t start = axis.first > kMostSkippedSteps ? axis.first : 0;
  const double step = step_of(axis);
  double centre = (static_cast<double>(start) + 0.5) * step;
  for (std::int64_t i = start; i < axis.first + axis.count; ++i) {
    if (i >= axis.first) {
      const std::int64_t pixel = std::min(static_cast<std::int64_t>(centre), axis.size - 1);
      made.windows.push_back({static_cast<std::size_t>(pixel), 1, made.weights.size()});
      made.weights.push_back(kWhole);
    }
    centre += step;
  }
}

void add_filtered(const PictureAxis& axis, Filter filter, FilterWeights& made) {
  const double step = step_of(axis);
  // To shrink a picture the filter is widened, so that every pixel counts.
  const double widening = std::max(1.0, step);
  const double reach = filter == Filter::kBicubic ? 2 * widening : widening;
  std::vector<double> shares;
  for (std::int64_t i = axis.first; i < axis.first + axis.count; ++i) {
    const double centre = (static_cast<double>(i) + 0.5) * step;
    const auto edge = [&](double position) {
      return std::clamp<std::int64_t>(std::llround(position), 0, axis.size);
    };
    const std::int64_t first = edge(centre - reach);
    const std::int64_t end = edge(centre + reach);
    shares.clear();
    double total = 0;
    for (std::int64_t pixel = first; pixel < end; ++pixel) {
      const double distance =
          std::abs((static_cast<double>(pixel) - centre + 0.5) * (1 / widening));
      total +=
          shares.emplace_back(filter == Filter::kBicubic ? cubic(distance) : triangle(distance));
    }
    made.windows.push_back({static_cast<std::size_t>(first), shares.size(), made.weights.size()});
    for (const double share : shares) {
      made.weights.push_back(static_cast<std::int32_t>(std::lround(share / total * kWhole)));
    }
  }
}

void reverse(std::size_t size, FilterWeights& made) {
  std::reverse(made.windows.begin(), made.windows.end());
  std::reverse(made.weights.begin(), made.weights.end());
  for (FilterWeights::Window& window : made.windows) {
    window.first = size - window.first - window.count;
    window.first_weight = made.weights.size() - window.first_weight - window.count;
  }
}

}  // namespace

FilterWeights::FilterWeights(const PictureAxis& axis, Filter filter) {
  if (filter == Filter::kNearest || axis.size == axis.resized) {
    add_nearest(axis, *this);
  } else {
    add_filtered(axis, filter, *this);
  }
  if (axis.is_reversed) reverse(static_cast<std::size_t>(axis.size), *this);
  first = windows.front().first;
  count = windows.back().first + windows.back().count - first;
  for (Window& window : windows) window.first -= first;
}

}  // namespace sdkgen_core
