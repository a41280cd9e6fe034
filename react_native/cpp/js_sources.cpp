#include "js_sources.h"

#include "base64_stream.h"
#include "core/base/location.h"
#include "js_buffers.h"
#include "metro_stream.h"

namespace sdkgen_core::react {
namespace {

// Streamed rather than borrowed, so that the copy is freed when the load ends.
StreamContent stream_of(std::string_view bytes) {
  const auto read = [bytes](std::uint8_t* buffer, std::size_t size) mutable {
    const std::size_t count = bytes.copy(reinterpret_cast<char*>(buffer), size);
    bytes.remove_prefix(count);
    return count;
  };
  return {read, "is on the JavaScript heap"};
}

}  // namespace

SourceRequest::File::File(jsi::Runtime& js, const jsi::Object& wire)
    : kind(static_cast<SourceKind>(wire.getProperty(js, "kind").asNumber())),
      key(text_at(js, wire, "key")) {
  if (kind != SourceKind::kBuffer) {
    text = text_at(js, wire, "content");
  } else if (const View view = view_of(js, wire.getPropertyAsObject(js, "content")); view.owner) {
    borrowed = {view.bytes, view.size, view.owner};
  } else if (view.size > 0) {
    text.assign(reinterpret_cast<const char*>(view.bytes), view.size);
  }
}

Source SourceRequest::File::open(const platform::Open& open_on_platform,
                                 const Cancellation& cancellation) const {
  Source source;
  if (kind == SourceKind::kServed) {
    // Metro puts the file's hash into the URL.
    const bool has_hash = text.find("hash=") != std::string::npos;
    source.model = {metro_stream(text, cancellation), "'" + text + "'", has_hash ? text : ""};
  } else if (kind == SourceKind::kBase64) {
    source.model = {base64_stream(text), "The text", ""};
  } else if (kind != SourceKind::kBuffer) {
    source = open_on_platform(kind, text);
  } else if (borrowed.owner) {
    source.model = {borrowed, "The buffer", ""};
  } else {
    source.model = {stream_of(text), "The buffer", ""};
  }
  if (!key.empty()) source.model.key = key;
  return source;
}

SourceRequest::SourceRequest(jsi::Runtime& js, const jsi::Object& wire) : model_(js, wire) {
  const jsi::Array weights = array_at(js, wire, "weights");
  for (std::size_t i = 0, end = weights.size(js); i < end; ++i) {
    const jsi::Object file = weights.getValueAtIndex(js, i).asObject(js);
    weights_.insert_or_assign(confined_relative_path(text_at(js, file, "name")), File(js, file));
  }
}

Source SourceRequest::open(const platform::Open& open_on_platform,
                           const Cancellation& cancellation) const {
  Source source = model_.open(open_on_platform, cancellation);
  source.open_weights = [this, &open_on_platform, &cancellation, beside = source.open_weights](
                            const std::string& name) -> std::optional<Content> {
    const bool is_given_table = name.ends_with(".tokenizer") && weights_.contains(".tokenizer");
    const auto file = weights_.find(is_given_table ? ".tokenizer" : name);
    if (file == weights_.end()) return beside ? beside(name) : std::nullopt;
    return file->second.open(open_on_platform, cancellation).model;
  };
  return source;
}

}  // namespace sdkgen_core::react
