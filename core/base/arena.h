#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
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

  // Has the system provide a few of the pages that a run on another thread is about to use for the
  // first time. False if there are none now.
  bool populate_ahead();
  // Ages the freed pages.
  void end_run();
  // Gives back all freed pages.
  void trim();
  // From now on, freed pages go back at once.
  void stop_keeping();

 private:
  struct Region {
    // Shared with `populate_ahead`, which works without the lock.
    std::shared_ptr<const Mapping> pages;
    // From the offset of each free range to its end.
    std::map<std::size_t, std::size_t> holes;
    // For each chunk, the run in which it was last freed, or zero if it takes no memory.
    std::vector<std::uint64_t> freed_in;
    // How far blocks have ever reached, and how far `populate_ahead` has come.
    std::size_t reached = 0;
    std::size_t populated = 0;
    // It is for blocks that outlast their run, as outputs do.
    bool is_for_lasting = false;

    bool is_free() const;
    void* take(std::size_t size);
    std::pair<std::size_t, std::size_t> add_hole(std::size_t begin, std::size_t end);
    void mark_as_freed(std::size_t begin, std::size_t end, std::uint64_t run);
    void give_back(std::size_t begin, std::size_t end, std::uint64_t latest_run);
  };

  // The blocks in use whose sizes have the same length and the same first three bits.
  struct SizeClass {
    std::size_t count = 0;
    // The count when `run` began, which is the last run that has changed it.
    std::size_t count_before = 0;
    std::uint64_t run = 0;
  };

  SizeClass& class_of(std::size_t size);
  void* allocate_in_new_region(std::size_t size, bool is_lasting);
  void give_back(std::uint64_t latest_run);

  std::mutex mutex_;
  std::list<Region> regions_;
  std::array<SizeClass, 256> classes_{};
  std::atomic<std::uint64_t> run_{1};
  bool is_keeping_ = true;
};

}  // namespace sdkgen_core
