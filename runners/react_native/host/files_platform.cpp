// A platform that has files and nothing else.

#include <filesystem>

#include "platform.h"

#if __has_include("image/picture_decoder.h")
#include "image/picture_decoder.h"

void sdkgen_core::react::platform::with_decoded(const EncodedPicture&, const UsePicture&) {
  throw Error(ErrorCode::kNotAPicture, "This host has no decoder. Give raw pixels.");
}
#endif

namespace sdkgen_core::react::platform {

void with_sources(const std::function<void(const Open&)>& load) {
  load([](SourceKind kind, const std::string& location) {
    if (kind != SourceKind::kUri) {
      throw Error(ErrorCode::kUnsupportedLocation, "This host has no assets. Give a path.");
    }
    return Source{{LocationContent{location}, "", ""}, nullptr};
  });
}

std::string default_cache_folder() { return std::filesystem::absolute("cache"); }

void use_extensions(LoadOptions& options) {
  options.custom_op_libraries.emplace_back("libortextensions.so");
}

}  // namespace sdkgen_core::react::platform
