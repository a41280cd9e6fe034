// Reads the pictures of Apple's frameworks. Each result keeps its own pixels alive.

#import "SdkgenBridge.h"
#import "SdkgenPicture.h"

#include <memory>
#include <type_traits>

#include "core/image/picture.h"

namespace sdkgen_core::objc {

Picture decode_file(const std::string &location);
Picture decode_data(NSData *data);

#if __has_include(<ImageIO/ImageIO.h>)

// Shares a Core Foundation object, which ARC does not manage.
template <typename Ref>
using Shared = std::shared_ptr<std::remove_pointer_t<Ref>>;

// For the result of a function that is named Create or Copy.
template <typename Ref>
Shared<Ref> adopted(Ref object) {
  return object != nullptr ? Shared<Ref>(object, CFRelease) : nullptr;
}

template <typename Ref>
Shared<Ref> retained(Ref object) {
  if (object != nullptr) CFRetain(object);
  return adopted(object);
}

Picture draw_image(CGImageRef image);
Picture lock_pixel_buffer(const Shared<CVPixelBufferRef> &buffer);

#endif

}  // namespace sdkgen_core::objc
