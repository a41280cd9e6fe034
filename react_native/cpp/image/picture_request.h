#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/base/cancellation.h"
#include "core/image/picture.h"
#include "js_buffers.h"
#include "source_kind.h"

namespace sdkgen_core::react {

// A `WirePicture` of picture.ts, in a form that any thread can use.
class PictureRequest {
 public:
  PictureRequest(jsi::Runtime& js, const jsi::Object& wire);

  // Calls `use` on this thread, after decoding the picture if it is a file.
  void with_picture(const Cancellation& cancellation,
                    const std::function<void(const Picture&)>& use) const;

 private:
  std::int64_t rotation_;
  bool is_mirrored_;
  // Empty for a file.
  std::optional<Picture> pixels_;
  SourceKind kind_ = SourceKind::kBuffer;
  // A location, or base64.
  std::string content_;
  View bytes_;
};

}  // namespace sdkgen_core::react
