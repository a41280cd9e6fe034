#include "buffer_names.h"

#include <array>
#include <cstring>

#include "../base/content_hash.h"

namespace sdkgen_core {
namespace {

constexpr std::size_t kSampleCount = 64;
constexpr std::size_t kSampleSize = 64;

using Samples = std::array<char, kSampleCount * kSampleSize>;

std::size_t sample_offset(std::size_t index, std::size_t size) {
  return index * ((size - kSampleSize) / (kSampleCount - 1));
}

Samples samples_of(std::string_view bytes) {
  Samples samples{};
  for (std::size_t i = 0; i < kSampleCount; ++i) {
    bytes.copy(samples.data() + (i * kSampleSize), kSampleSize, sample_offset(i, bytes.size()));
  }
  return samples;
}

// Up to the dash before the last part, which may end in a dash itself.
std::string without_last_part(const std::string& name) {
  return name.substr(0, name.rfind('-', name.size() - 2) + 1);
}

}  // namespace

std::string size_prefix(std::size_t size) { return "packed-" + std::to_string(size) + "-"; }

std::string fingerprint(std::size_t size, std::string_view sampled) {
  const Samples samples = samples_of(sampled);
  return size_prefix(size) + ContentHash::of({samples.data(), samples.size()}) + "-";
}

std::string fingerprint_in(const std::string& name) { return without_last_part(name); }

std::string size_prefix_in(const std::string& name) {
  return without_last_part(fingerprint_in(name));
}

bool are_samples_zero(std::string_view sampled) { return samples_of(sampled) == Samples{}; }

void zero_samples(std::uint8_t* sampled, std::size_t size) {
  for (std::size_t i = 0; i < kSampleCount; ++i) {
    std::memset(sampled + sample_offset(i, size), 0, kSampleSize);
  }
}

}  // namespace sdkgen_core
