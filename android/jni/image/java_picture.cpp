#include "java_picture.h"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

namespace sdkgen_core::jni {
namespace {

// Stands for the bytes of a plane on the Java heap, which have no address, while it is checked.
constexpr std::uint8_t kOnJavaHeap = 0;

// Reads an object's fields. It needs no FindClass, which fails on a thread that native code made.
class Fields {
 public:
  Fields(JNIEnv* env, jobject object)
      : env_(env), object_(required(env, object)), type_(env, env->GetObjectClass(object)) {}

  jint number(const char* name) const { return env_->GetIntField(object_, id(name, "I")); }
  bool flag(const char* name) const {
    return env_->GetBooleanField(object_, id(name, "Z")) == JNI_TRUE;
  }
  jobject object(const char* name, const char* signature) const {
    return env_->GetObjectField(object_, id(name, signature));
  }

 private:
  jfieldID id(const char* name, const char* signature) const {
    return required(env_, env_->GetFieldID(type_.get(), name, signature));
  }

  JNIEnv* env_;
  jobject object_;
  Local<jclass> type_;
};

// A Java `PictureData` between its `open` and its `close`.
class OpenData {
 public:
  OpenData(JNIEnv* env, jobject closed)
      : env_(env),
        close_(method_of(env, closed, "close", "()V")),
        read_rows_(method_of(env, closed, "readRows", "(IILjava/nio/ByteBuffer;)V")),
        data_(open(env, closed)) {}
  OpenData(const OpenData&) = delete;
  OpenData& operator=(const OpenData&) = delete;
  ~OpenData() {
    const ExceptionSetAside set_aside(env_);
    env_->CallVoidMethod(data_.get(), close_);
  }

  jobject get() const { return data_.get(); }

  void read_rows(std::size_t first, std::size_t count, std::uint8_t* rows, std::size_t size) const {
    const Local<jobject> buffer(env_, buffer_around(rows, size));
    env_->CallVoidMethod(get(), read_rows_, static_cast<jint>(first), static_cast<jint>(count),
                         buffer.get());
    stop_if_thrown(env_);
  }

  // The copy lives as long as this.
  const std::uint8_t* copy_plane(std::size_t index, std::size_t size) {
    std::vector<std::uint8_t>& copy = copies_.at(index);
    copy.resize(size);
    jmethodID method = method_of(env_, get(), "copyPlane", "(ILjava/nio/ByteBuffer;)V");
    const Local<jobject> buffer(env_, buffer_around(copy.data(), size));
    env_->CallVoidMethod(get(), method, static_cast<jint>(index), buffer.get());
    stop_if_thrown(env_);
    return copy.data();
  }

 private:
  static std::shared_ptr<_jobject> open(JNIEnv* env, jobject closed) {
    jmethodID method = method_of(env, closed, "open", "()" SDK_CLASS("PictureData"));
    const Local<jobject> opened(env, env->CallObjectMethod(closed, method));
    stop_if_thrown(env);
    return global_reference(env, opened.get());
  }

  jobject buffer_around(std::uint8_t* bytes, std::size_t size) const {
    return required(env_, env_->NewDirectByteBuffer(bytes, static_cast<jlong>(size)));
  }

  JNIEnv* env_;
  jmethodID close_;
  jmethodID read_rows_;
  std::shared_ptr<_jobject> data_;
  std::array<std::vector<std::uint8_t>, 3> copies_;
};

Plane plane_of(JNIEnv* env, jobject buffer, std::int64_t row_stride, std::int64_t pixel_stride) {
  const jint size = env->CallIntMethod(buffer, method_of(env, buffer, "capacity", "()I"));
  stop_if_thrown(env);
  const auto* bytes = static_cast<const std::uint8_t*>(env->GetDirectBufferAddress(buffer));
  return {bytes != nullptr ? bytes : &kOnJavaHeap, static_cast<std::size_t>(size), row_stride,
          pixel_stride};
}

// Checked, but not yet readable if its pixels are not in direct buffers.
Picture describe(JNIEnv* env, const Fields& turns, jobject data) {
  const Fields fields(env, data);
  Picture picture;
  picture.width = fields.number("width");
  picture.height = fields.number("height");
  picture.format = static_cast<PixelFormat>(fields.number("format"));
  picture.original_width = fields.number("originalWidth");
  picture.original_height = fields.number("originalHeight");
  picture.orientation = turns.number("orientation");
  picture.rotation = turns.number("rotation");
  picture.is_mirrored = turns.flag("isMirrored");
  const Local<jobjectArray> planes(env, fields.object("planes", "[Ljava/nio/ByteBuffer;"));
  if (planes.get() == nullptr) {
    picture.read_rows = [](std::size_t, std::size_t, std::uint8_t*) {};
  } else {
    const auto strides =
        longs_of(env, Local<jlongArray>(env, fields.object("strides", "[J")).get());
    for (std::size_t i = 0; i < std::min(strides.size() / 2, picture.planes.size()); ++i) {
      const Local<jobject> buffer(
          env, required(env, env->GetObjectArrayElement(planes.get(), static_cast<jsize>(i))));
      picture.planes[i] = plane_of(env, buffer.get(), strides[2 * i], strides[(2 * i) + 1]);
    }
  }
  check_picture(picture);
  return picture;
}

// A plane of one array may run on over the planes behind it, which need not be copied again.
std::size_t used_size(const Picture& picture, std::size_t index) {
  const Plane& plane = picture.planes.at(index);
  const std::int64_t rows = index == 0 ? picture.height : (picture.height + 1) / 2;
  return static_cast<std::size_t>(
      std::min<std::uint64_t>(plane.size, static_cast<std::uint64_t>(rows * plane.row_stride)));
}

jobject data_of(const Fields& picture) { return picture.object("data", SDK_CLASS("PictureData")); }

}  // namespace

Picture picture_of(JNIEnv* env, jobject picture) {
  const Fields fields(env, picture);
  const Local<jobject> closed(env, data_of(fields));
  const auto data = std::make_shared<OpenData>(env, closed.get());
  Picture result = describe(env, fields, data->get());
  result.owner = data;
  if (is_yuv(result.format)) {
    for (std::size_t i = 0; i < result.planes.size(); ++i) {
      Plane& plane = result.planes[i];
      if (plane.bytes != &kOnJavaHeap) continue;
      plane.size = used_size(result, i);
      plane.bytes = data->copy_plane(i, plane.size);
    }
  } else if (result.read_rows || result.planes[0].bytes == &kOnJavaHeap) {
    const std::size_t row_size =
        static_cast<std::size_t>(result.width) * bytes_per_pixel(result.format);
    result.planes = {};
    result.read_rows = [data, row_size](std::size_t first, std::size_t count, std::uint8_t* rows) {
      data->read_rows(first, count, rows, count * row_size);
    };
  }
  return result;
}

void check_java_picture(JNIEnv* env, jobject picture) {
  const Fields fields(env, picture);
  describe(env, fields, Local<jobject>(env, data_of(fields)).get());
}

}  // namespace sdkgen_core::jni
