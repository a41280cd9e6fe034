// What Android and iOS each provide to an SDK that takes pictures.

#pragma once

#include <functional>
#include <string_view>

#include "core/image/picture.h"
#include "source_kind.h"

namespace sdkgen_core::react::platform {

struct EncodedPicture {
  // A URI, a resource or a buffer.
  SourceKind kind;
  // The location, or for a buffer the file's bytes.
  std::string_view content;
};

using UsePicture = std::function<void(Picture)>;

// Decodes the file and calls `use` on this thread. The pixels stay readable until that returns.
void with_decoded(const EncodedPicture& file, const UsePicture& use);

}  // namespace sdkgen_core::react::platform
