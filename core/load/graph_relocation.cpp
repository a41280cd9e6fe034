#include "graph_relocation.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "../base/cancellation.h"
#include "../base/content_hash.h"
#include "../base/text.h"

namespace sdkgen_core {
namespace {

constexpr std::size_t kBufferSize = 256U << 10U;

class Relocation {
 public:
  Relocation(const SavedGraph& saved, const PreparedModel& original, const LoadOptions& options)
      : saved_(saved), options_(options), skeleton_(saved.graph) {
    for (const LocatedWeight& item : original.weights()) by_name_.emplace(item.weight->name, &item);
    for (const auto& [number, file] : original.numbered_files()) {
      numbers_.emplace(file.get(), number);
      by_path_.emplace(file->path(), file.get());
    }
  }

  RelocatedGraph relocate(EntryWriter& writer) {
    std::vector<Placement> placements;
    std::vector<std::size_t> made;
    std::uint64_t made_size = 0;
    for (const Weight& weight : skeleton_.weights()) {
      const ModelFile* holder = saved_file_of(weight);
      if (holder == nullptr) {
        placements.push_back(place_named_by(weight));
      } else if (weight.must_inline) {
        placements.push_back({holder, "", 0});
      } else if (auto unchanged = place_of_equal(weight, *holder)) {
        placements.push_back(std::move(*unchanged));
      } else {
        made.push_back(placements.size());
        placements.push_back({holder, "", made_size});
        made_size += aligned_size(weight.size);
      }
    }
    RelocatedGraph result;
    if (!made.empty()) {
      writer.add_written(made_size);
      writer.require_free_space(made_size);
      result.weights_name = copy(made, placements, writer.entry()->path());
    }
    for (const std::size_t index : made) placements[index].location = result.weights_name;
    result.node_count = skeleton_.node_count();
    result.bytes = skeleton_.serialize(placements);
    return result;
  }

 private:
  [[noreturn]] static void refuse(const Weight& weight) {
    throw Error(ErrorCode::kLoadFailed, "The saved graph has lost " + in_quotes(weight.name) + ".");
  }

  // Null if the weight is in another file than those that ONNX Runtime wrote.
  const ModelFile* saved_file_of(const Weight& weight) const {
    if (weight.file.empty()) return &saved_.graph;
    if (weight.file != saved_.data_name) return nullptr;
    // ONNX Runtime does not notice a full disk.
    if (saved_.data == nullptr || weight.offset + weight.size > saved_.data->size()) refuse(weight);
    return saved_.data;
  }

  // Several files may lie in one, as assets do in an APK.
  Placement place_named_by(const Weight& weight) const {
    for (auto [each, end] = by_path_.equal_range("/" + weight.file); each != end; ++each) {
      const ModelFile& file = *each->second;
      if (weight.offset < file.base() || weight.offset + weight.size > file.base() + file.size()) {
        continue;
      }
      return {&file, numbers_.at(&file), weight.offset - file.base()};
    }
    refuse(weight);
  }

  std::optional<Placement> place_of_equal(const Weight& weight, const ModelFile& holder) {
    for (auto [each, end] = by_name_.equal_range(weight.name); each != end; ++each) {
      const LocatedWeight& item = *each->second;
      if (item.weight->size != weight.size || item.weight->alignment != weight.alignment) continue;
      const auto is_same = [&](std::uint64_t done, std::string_view part) {
        other_.resize(part.size());
        item.holder->read(item.offset + done, other_.data(), part.size());
        return part == other_;
      };
      if (read_while(weight, holder, is_same)) {
        return Placement{item.holder, numbers_.at(item.holder), item.offset};
      }
    }
    return std::nullopt;
  }

  // Returns the new file's name.
  std::string copy(const std::vector<std::size_t>& made, const std::vector<Placement>& placements,
                   const std::string& folder) {
    PartialFile partial(folder);
    ContentHash hash;
    const auto append = [&](std::uint64_t, std::string_view part) {
      partial.write(part.data(), part.size());
      hash.add(part.data(), part.size());
      return true;
    };
    for (const std::size_t index : made) {
      const Weight& weight = skeleton_.weights()[index];
      read_while(weight, *placements[index].file, append);
      append(0, std::string(static_cast<std::size_t>(aligned_size(weight.size) - weight.size), 0));
    }
    partial.flush();
    std::string name = "weights-" + hash.hex();
    partial.publish(name);
    return name;
  }

  // Hands the weight's bytes to `take` in parts. False as soon as that returns false.
  template <typename Take>
  bool read_while(const Weight& weight, const Bytes& holder, Take take) {
    for (std::uint64_t done = 0; done < weight.size; done += buffer_.size()) {
      Cancellation::check(options_.cancellation.get());
      buffer_.resize(
          static_cast<std::size_t>(std::min<std::uint64_t>(kBufferSize, weight.size - done)));
      holder.read(weight.offset + done, buffer_.data(), buffer_.size());
      if (!take(done, buffer_)) return false;
    }
    return true;
  }

  const SavedGraph& saved_;
  const LoadOptions& options_;
  const Skeleton skeleton_;
  std::map<const ModelFile*, std::string> numbers_;
  std::multimap<std::string, const ModelFile*> by_path_;
  std::multimap<std::string, const LocatedWeight*> by_name_;
  std::string buffer_;
  std::string other_;
};

}  // namespace

RelocatedGraph relocate_weights(const SavedGraph& saved, const PreparedModel& original,
                                EntryWriter& writer, const LoadOptions& options) {
  return Relocation(saved, original, options).relocate(writer);
}

}  // namespace sdkgen_core
