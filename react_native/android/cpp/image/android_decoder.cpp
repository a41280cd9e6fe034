// Decodes pictures on Android, over the Java SDK's own `Picture`.

#include <limits>

#include "../java_calls.h"
#include "core/base/location.h"
#include "core/base/text.h"
#include "image/picture_decoder.h"
#include "java_picture.h"

namespace sdkgen_core::react::platform {
namespace {

using jni::Local;

jobject decode_bytes(JNIEnv* env, std::string_view bytes) {
  if (bytes.size() > static_cast<std::size_t>(std::numeric_limits<jsize>::max())) {
    throw Error(ErrorCode::kNotAPicture, "The picture's file has more than 2 GiB. Give its path.");
  }
  const auto size = static_cast<jsize>(bytes.size());
  const Local<jbyteArray> array(env, checked(env, env->NewByteArray(size)));
  if (size > 0) {
    env->SetByteArrayRegion(array.get(), 0, size, reinterpret_cast<const jbyte*>(bytes.data()));
  }
  return call_sources(env, "decodeBytes", "([B)" SDK_CLASS("Picture"), array.get());
}

jobject decode_named(JNIEnv* env, const char* method, const std::string& name) {
  const Local<jstring> text(env, jni::java_string(env, name));
  return call_sources(env, method, "(" JAVA_STRING ")" SDK_CLASS("Picture"), text.get());
}

jobject decode(JNIEnv* env, const EncodedPicture& file) {
  if (file.kind == SourceKind::kBuffer) return decode_bytes(env, file.content);
  const std::string location(file.content);
  if (file.kind == SourceKind::kResource) return decode_named(env, "decodeResource", location);
  // The core reads a file's URL, so that it means the same as on iOS and for a model.
  const bool is_file =
      starts_with(location, "file:") && !starts_with(location, "file:///android_asset/");
  return decode_named(env, "decodeUri", is_file ? path_of_location(location) : location);
}

}  // namespace

void with_decoded(const EncodedPicture& file, const UsePicture& use) {
  const Attachment attachment;
  JNIEnv* env = attachment.env();
  translated(env, [&] {
    const Local<jobject> picture(env, decode(env, file));
    use(jni::picture_of(env, picture.get()));
  });
}

}  // namespace sdkgen_core::react::platform
