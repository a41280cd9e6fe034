#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

#define REQUIRE(condition) ((condition) ? void() : fail(#condition))

[[noreturn]] inline void fail(const char* condition) {
  std::cerr << "Does not hold: " << condition << '\n';
  std::abort();
}

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void write_file(const std::string& path, std::string_view content) {
  // Some file systems flush a file that is truncated and written again.
  std::remove(path.c_str());
  std::ofstream(path, std::ios::binary) << content;
}

// What the stand-in for ONNX Runtime claims to be.
inline unsigned runtime_minor_version = 22;

class Buffer : public sdkgen_core::Bytes {
 public:
  explicit Buffer(std::string_view content) : content_(content) {}

  const std::string& label() const override { return label_; }
  std::uint64_t size() const override { return content_.size(); }
  void read(std::uint64_t offset, void* buffer, std::size_t count) const override {
    REQUIRE(offset <= size() && count <= size() - offset);
    content_.copy(static_cast<char*>(buffer), count, static_cast<std::size_t>(offset));
  }

 private:
  std::string label_ = "the buffer";
  std::string_view content_;
};
