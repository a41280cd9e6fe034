#include "aligned_copy.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "../base/errors.h"
#include "../base/text.h"
#include "../cache/cached_copy.h"

namespace sdkgen_core {
namespace {

constexpr std::uint64_t kCopyAlignment = 64;

CopyRequest request_for(const std::vector<FilePart>& parts, const Origin& origin) {
  CopyRequest request;
  request.origin = origin;
  for (const FilePart& part : parts) request.size += aligned_size(part.size);
  request.read = [&parts, index = std::size_t{0}, done = std::uint64_t{0}](
                     std::uint8_t* buffer, std::size_t size) mutable -> std::size_t {
    if (index == parts.size()) return 0;
    const FilePart& part = parts[index];
    const auto count = std::min<std::uint64_t>(size, aligned_size(part.size) - done);
    const auto real = static_cast<std::size_t>(std::min(count, part.size - done));
    part.file->read(part.offset + done, buffer, real);
    std::fill(buffer + real, buffer + count, 0);
    done += count;
    if (done == aligned_size(part.size)) std::tie(index, done) = std::pair(index + 1, 0U);
    return static_cast<std::size_t>(count);
  };
  return request;
}

}  // namespace

std::uint64_t aligned_size(std::uint64_t size) {
  return (size + kCopyAlignment - 1) / kCopyAlignment * kCopyAlignment;
}

std::shared_ptr<ModelFile> aligned_copy_of(const std::vector<FilePart>& parts, const Origin& origin,
                                           const LoadContext& context) {
  const CopyRequest request = request_for(parts, origin);
  std::optional<CachedCopy> copy = find_copy(context.cache, origin);
  if (!copy) copy = make_copy(context.cache, request, context.options);
  auto file = std::make_shared<ModelFile>(std::move(copy->file), copy->entry);
  if (file->path().empty()) {
    throw Error(ErrorCode::kCacheUnavailable, "The cache was removed during the load.");
  }

  const ModelFile& first = *parts.front().file;
  context.report.route = Route::kCopied;
  copy->count_in(context.report);
  context.report.notes.push_back(
      first.label() +
      (first.path().empty()
           ? " has no path, and borrowing needs ONNX Runtime 1.31 and aligned weights"
           : " has unaligned weights") +
      ", so " + format_bytes(request.size) +
      (copy->written_bytes > 0 ? " were streamed into the cache."
                               : " that an earlier load copied into the cache are used.") +
      " `sdkgen pack` aligns a model.");
  return file;
}

}  // namespace sdkgen_core
