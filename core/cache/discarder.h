#pragma once

#include <cstddef>
#include <optional>

#include "../base/posix_file.h"
#include "../base/repeater.h"

namespace sdkgen_core {

// While this lives, a thread discards all but the head of a buffer, so that ONNX Runtime can write
// it from end to end without it ever taking much memory.
//
// Large pages halve the time of packing, but fill memory ten times as fast as small ones. So only
// a window ahead of the writer gets them. While the thread is kept from its core the window does
// not move, and the writer slows down at its end.
class Discarder {
 public:
  // `pages` must outlive this.
  Discarder(const Mapping& pages, std::size_t head_size);

 private:
  std::size_t find_writer() const;
  void follow_writer();
  void discard_all_but(std::size_t front) const;
  void advise_window(bool is_large) const;

  const Mapping& pages_;
  const std::size_t head_size_;
  // The offset of the large page that is being written.
  std::size_t front_ = 0;
  std::optional<Repeater> repeater_;
};

}  // namespace sdkgen_core
