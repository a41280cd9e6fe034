#include "weight_count.h"

#include <algorithm>

#include "../base/text.h"

namespace sdkgen_core {
namespace {

std::uint64_t less(std::uint64_t bytes, std::uint64_t taken) {
  return bytes - std::min(bytes, taken);
}

struct Tally {
  std::uint64_t mapped = 0;
  std::uint64_t made_by_optimizer = 0;
  std::uint64_t inlined = 0;
  // The size of what has taken the place of a weight, or was computed from one.
  std::uint64_t replaced = 0;
};

Tally tally_of(const PreparedModel& graph, const SessionFacts& facts) {
  const bool can_ask = facts.mappings_before && !graph.lends_memory();
  const auto added = can_ask ? MappedRanges::since(*facts.mappings_before) : std::nullopt;
  const bool is_optimized_now = !graph.is_optimized();
  // Without the system's list, weights count as packed until they add up to the packed buffers.
  std::uint64_t packed = facts.packed_bytes + facts.private_bytes;
  if (facts.weights == WeightsMode::kMapped) packed = 0;
  if (facts.weights == WeightsMode::kHeap && is_optimized_now) packed = UINT64_MAX;

  Tally tally;
  for (const LocatedWeight& item : graph.weights()) {
    const Weight& weight = *item.weight;
    if (item.is_inline || facts.was_inlined || graph.is_copied_by_runtime()) {
      tally.inlined += weight.size;
      continue;
    }
    if (graph.is_made_by_optimizer(item)) {
      tally.made_by_optimizer += weight.size;
      continue;
    }
    const bool may_be_packed = weight.is_packable && weight.size <= packed;
    if (may_be_packed) packed -= weight.size;
    const bool is_widened = is_optimized_now && weight.rewritten_size > weight.size;
    const std::uint64_t offset = item.holder->base() + item.offset;
    const bool is_mapped = added ? added->covers(item.holder->inode(), offset, weight.size)
                                 : (weight.is_used_in_place || !may_be_packed) && !is_widened;
    const bool is_folded = is_optimized_now && facts.folds_constants && weight.is_folded;
    if (is_mapped) tally.mapped += weight.size;
    if (!is_mapped || is_folded) tally.replaced += is_widened ? weight.rewritten_size : weight.size;
  }
  return tally;
}

}  // namespace

void count_weights(const PreparedModel& graph, const SessionFacts& facts, LoadReport& report) {
  report.weights = facts.weights;
  report.cached_bytes = facts.packed_bytes;
  if (!graph.is_onnx()) {
    (graph.is_copied_by_runtime() ? report.copied_bytes : report.mapped_bytes) +=
        graph.sizes().total;
    if (facts.private_bytes > ModelFile::kSmallSize && !graph.is_copied_by_runtime()) {
      report.copied_bytes += facts.private_bytes;
    }
    return;
  }
  const Tally tally = tally_of(graph, facts);
  const std::uint64_t inlined = tally.inlined + graph.sizes().small_tensors;
  // The optimizer's tensors do not come from the SDK's memory, so only an estimate has them. What
  // is measured also has padding and every small tensor, so it counts only if it is clearly more.
  std::uint64_t on_heap = graph.is_optimized() ? 0 : less(tally.replaced, facts.packed_bytes);
  const std::uint64_t measured = less(facts.private_bytes, inlined);
  if (measured > on_heap + ModelFile::kSmallSize) on_heap = measured;

  report.mapped_bytes += tally.mapped;
  report.cached_bytes += tally.made_by_optimizer;
  report.copied_bytes += inlined + on_heap;
  if (inlined > ModelFile::kSmallSize && !facts.was_inlined && !graph.is_copied_by_runtime()) {
    report.notes.push_back(format_bytes(inlined) +
                           " of small or encoded tensors were copied into memory.");
  }
  if (on_heap > ModelFile::kSmallSize) {
    report.notes.push_back("ONNX Runtime packed or rewrote " + format_bytes(on_heap) +
                           " of weights in its own memory.");
  }
}

}  // namespace sdkgen_core
