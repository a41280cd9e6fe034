#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "../base/errors.h"
#include "../runtime/allocator.h"
#include "../tables/options.h"
#include "entry_writer.h"
#include "file_list.h"
#include "page_discarder.h"

namespace sdkgen_core {

// Moves the weights that ONNX Runtime packs during one load out of private memory.
//
// ONNX Runtime packs each weight into a scratch buffer from here, and has no way to skip that. Once
// it has moved on, the buffer is compared with its file in the cache, which is written only if it
// differs, and the file is mapped over the buffer.
//
// A large buffer would be too much scratch. The first load packs it straight into its file, and
// seals that. Later loads discard all but the buffer's head as it is written, and map the sealed
// file that has the same size and head.
class PackedWeights : public WeightBuffers {
 public:
  static constexpr const char* kListName = "packed.list";

  // A large buffer fits no file. The load must be made again without the earlier list.
  struct Stale : Error {
    Stale() : Error(ErrorCode::kCacheUnavailable, "The cache's packed weights are out of date.") {}
  };

  struct Plan {
    // The graph's packable weights.
    std::uint64_t expected_bytes = 0;
    // What an earlier load stored, if all of that is still there.
    std::optional<FileList> earlier;
    // A buffer up to this size might be one of the graph's tensors, which a kernel reads at once.
    std::uint64_t most_tensor_memory = 0;
    // The total for the progress listener.
    std::uint64_t progress_total = 0;
  };

  // `stop_load` asks ONNX Runtime to give up, since an allocator has no other way to fail.
  PackedWeights(EntryWriter& writer, const LoadOptions& options, Plan plan,
                std::function<void()> stop_load);

  void* allocate(std::size_t size) noexcept override;
  void release(const Mapping& pages) noexcept override;

  // Throws what made the load stop, if anything did.
  void rethrow_failure() const;
  // Settles the remaining buffers after a successful load. Returns the names of its files.
  std::set<std::string> finish();

  std::uint64_t cached_bytes() const { return cached_bytes_; }
  std::uint64_t private_bytes() const { return private_bytes_; }

 private:
  struct Pending {
    Mapping* pages = nullptr;
    std::optional<PartialFile> backing;
    std::optional<PageDiscarder> discarder;
  };

  bool is_large(std::size_t size) const { return size > largest_scratch_; }
  Mapping scratch(std::size_t size);
  void add_pending(std::size_t size);
  void fail();
  void settle_filled();
  void settle(Pending& buffer);
  File file_for(Pending& buffer);
  File file_equal_to(const Mapping& pages, const std::string& name);
  File open_kept(const std::string& name, std::uint64_t size);
  bool count_as_cached(const std::string& name, std::uint64_t size);
  bool may_be_sealed(const std::string& name) const;

  EntryWriter& writer_;
  const LoadOptions& options_;
  Plan plan_;
  std::size_t largest_scratch_;
  std::function<void()> stop_load_;
  std::exception_ptr failure_;

  std::list<Pending> pending_;
  std::vector<Mapping> spares_;
  std::set<std::string> earlier_names_;
  std::set<std::string> names_;
  std::map<std::string, unsigned> fingerprint_counts_;
  // The name of every large buffer of a first load, and of those that ONNX Runtime still holds.
  std::set<std::string> large_names_;
  std::map<const Mapping*, std::string> held_large_names_;
  std::uint64_t cached_bytes_ = 0;
  std::uint64_t private_bytes_ = 0;
  bool has_written_ = false;
};

}  // namespace sdkgen_core
