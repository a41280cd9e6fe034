#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "../base/errors.h"
#include "../base/process_maps.h"
#include "../runtime/allocator.h"
#include "../tables/options.h"
#include "discarder.h"
#include "entry_writer.h"
#include "file_list.h"

namespace sdkgen_core {

// Moves the weights that ONNX Runtime packs during one load out of private memory.
//
// ONNX Runtime packs each weight into a scratch buffer from here, and has no way to skip that. Once
// it has moved on, the buffer's file is mapped over it. The first load writes and seals the files.
// A later one finds each by the buffer's size and samples of its content. Where those do not tell
// two buffers apart, the files are not sealed, and every load hashes and compares the whole.
//
// A large buffer would be too much scratch. The first load packs it straight into its file. Later
// loads discard all but its head as it is written, and take the samples from that.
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
    // A buffer up to this size is never discarded, since a kernel might read it at once.
    std::uint64_t largest_read = 0;
    // A buffer up to this size is never sealed, since its samples might miss a pointer.
    std::uint64_t largest_of_pointers = 0;
    // The total for the progress listener.
    std::uint64_t progress_total = 0;
    // Runs wait for this packing, so it may have as much scratch as the largest models do.
    bool is_awaited = false;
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
  // The files that are mapped, in the order of packing.
  const std::vector<FileRange>& files() const { return files_; }

 private:
  struct Pending {
    Mapping* pages = nullptr;
    std::optional<PartialFile> backing;
    std::optional<Discarder> discarder;
  };

  bool is_large(std::size_t size) const { return size > large_above_; }
  std::size_t scratch_budget() const;
  bool is_sealed(std::size_t size) const;
  std::string_view sampled_part(const Mapping& pages) const;
  std::string fingerprint_of(const Mapping& pages) const;
  std::string name_of(const Mapping& pages) const;
  Mapping scratch(std::size_t size);
  void add_pending(std::size_t size);
  void fail();
  void settle_filled();
  void settle(Pending& buffer);
  File file_for(Pending& buffer);
  File file_if_equal(const Mapping& pages, const std::string& name);
  File file_equal_to(const Mapping& pages, const std::string& name);
  File open_kept(const std::string& name, std::uint64_t size);
  bool count_as_cached(const std::string& name, std::uint64_t size);
  FileList list() const;

  EntryWriter& writer_;
  const LoadOptions& options_;
  Plan plan_;
  // It decides how a file is named, so it is the same in every load of a model.
  std::size_t large_above_;
  std::function<void()> stop_load_;
  std::exception_ptr failure_;

  std::list<Pending> pending_;
  std::vector<Mapping> spares_;
  std::set<std::string> earlier_names_;
  std::set<std::string> names_;
  // The name of every buffer that was hashed, and of those that ONNX Runtime still holds.
  std::set<std::string> seen_names_;
  std::map<const Mapping*, std::string> held_names_;
  std::vector<FileRange> files_;
  std::uint64_t cached_bytes_ = 0;
  std::uint64_t private_bytes_ = 0;
  bool has_written_ = false;
};

}  // namespace sdkgen_core
