#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <vector>

#include "posix_file.h"

namespace sdkgen_core {

// Memory for one model's tensors, straight from the system. Freed pages are kept for the next runs,
// and given back once no recent run has used them. Any thread may call any method.
class Arena {
 public:
  // Sizes are multiples of this, and so are addresses.
  static constexpr std::size_t kAlignment = 64;

  // Null if the system refuses.
  void* allocate(std::size_t size) noexcept;
  void release(void* address, std::size_t size) noexcept;

  // Ages the freed pages.
  void end_run();
  // Gives back all freed pages.
  void trim();
  // From now on, freed pages go back at once.
  void stop_keeping();

 private:
  struct Region {
    Mapping pages;
    // From the offset of each free range to its end.
    std::map<std::size_t, std::size_t> holes;
    // For each chunk, the run in which it was last freed, or zero if it takes no memory.
    std::vector<std::uint64_t> freed_in;

    bool is_free() const;
    void* take(std::size_t size);
    std::pair<std::size_t, std::size_t> add_hole(std::size_t begin, std::size_t end);
    void give_back(std::size_t begin, std::size_t end, std::uint64_t latest_run);
  };

  void* allocate_in_new_region(std::size_t size);
  void give_back(std::uint64_t latest_run);

  std::mutex mutex_;
  std::list<Region> regions_;
  std::atomic<std::uint64_t> run_{1};
  bool is_keeping_ = true;
};

}  // namespace sdkgen_core
