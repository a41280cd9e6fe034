#include "content_hash.h"

#include <algorithm>
#include <cstring>

#include "text.h"

namespace sdkgen_core {
namespace {

// Every step is a bijection, so a change in one word always changes the state.
std::uint64_t stir(std::uint64_t state, std::uint64_t word) {
  state += word * 0xC2B2AE3D27D4EB4FULL;
  return ((state << 31U) | (state >> 33U)) * 0x9E3779B185EBCA87ULL;
}

}  // namespace

void ContentHash::add_block(const std::uint8_t* block) {
  std::array<std::uint64_t, 4> words{};
  std::memcpy(words.data(), block, kBlockSize);
  for (std::size_t i = 0; i < words.size(); ++i) lanes_[i] = stir(lanes_[i], words[i]);
}

void ContentHash::add(const void* bytes, std::size_t size) {
  const auto* next = static_cast<const std::uint8_t*>(bytes);
  while (size > 0) {
    const auto held = static_cast<std::size_t>(size_ % kBlockSize);
    std::size_t taken = 0;
    if (held == 0 && size >= kBlockSize) {
      for (; size - taken >= kBlockSize; taken += kBlockSize) add_block(next + taken);
    } else {
      taken = std::min(size, kBlockSize - held);
      if (held == 0) tail_.fill(0);
      std::memcpy(tail_.data() + held, next, taken);
      if (held + taken == kBlockSize) add_block(tail_.data());
    }
    next += taken;
    size -= taken;
    size_ += taken;
  }
}

std::string ContentHash::hex() const {
  ContentHash last = *this;
  if (size_ % kBlockSize != 0) last.add_block(tail_.data());
  std::array<std::uint64_t, 2> digest{size_, ~size_};
  for (std::uint64_t& half : digest) {
    for (const std::uint64_t lane : last.lanes_) half = stir(half ^ (half >> 29U), lane);
  }
  return to_hex(reinterpret_cast<const std::uint8_t*>(digest.data()), sizeof digest);
}

std::string ContentHash::of(std::string_view text) {
  ContentHash hash;
  hash.add(text.data(), text.size());
  return hash.hex();
}

}  // namespace sdkgen_core
