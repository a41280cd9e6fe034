#pragma once

#include <cstdint>
#include <cstring>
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

// `text` must outlive this.
class StringBytes : public Bytes {
 public:
  explicit StringBytes(const std::string& text) : text_(text) {}
  const std::string& label() const override { return label_; }
  std::uint64_t size() const override { return text_.size(); }
  void read(std::uint64_t offset, void* buffer, std::size_t count) const override {
    std::memcpy(buffer, text_.data() + offset, count);
  }

 private:
  const std::string& text_;
  const std::string label_;
};

}  // namespace sdkgen_core
