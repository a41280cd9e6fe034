// Decodes pictures on iOS, over the Objective-C SDK's own pictures.

#import "SdkgenPictureBridge.h"
#import "autorelease_pool.h"

#include "image/picture_decoder.h"

namespace sdkgen_core::react::platform {
namespace {

SdkgenPicture *picture_in(const EncodedPicture &file) {
  // A required picture is a file's URL on iOS, and never a resource.
  if (file.kind != SourceKind::kBuffer) {
    return [SdkgenPicture path:objc::string_of(std::string(file.content))];
  }
  // A copy, because Image I/O may keep its data after the request has freed the bytes.
  return [SdkgenPicture data:[NSData dataWithBytes:file.content.data() length:file.content.size()]];
}

}  // namespace

void with_decoded(const EncodedPicture &file, const UsePicture &use) {
  in_pool([&] { use(objc::core_picture(picture_in(file))); });
}

}  // namespace sdkgen_core::react::platform
