#pragma once

#include <cstdint>
#include <string>

namespace sdkgen_core {

// Bytes that can be read in any order.
class Bytes {
 public:
  Bytes() = default;
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  virtual ~Bytes() = default;

  virtual const std::string& label() const = 0;
  virtual std::uint64_t size() const = 0;
  // The range must lie inside `size()`.
  virtual void read(std::uint64_t offset, void* buffer, std::size_t count) const = 0;
};

}  // namespace sdkgen_core
