// The native methods of Native.java that make and read tensors, sequences and maps.

#include <cstring>

#include "handles.h"

namespace sdkgen_core::jni {
namespace {

// A primitive array's own memory. No JNI call may be made while it is held.
template <typename Element>
class Pinned {
 public:
  Pinned(JNIEnv* env, jarray array)
      : env_(env),
        array_(array),
        elements_(required(env, env->GetPrimitiveArrayCritical(array, nullptr))) {}
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() {
    env_->ReleasePrimitiveArrayCritical(array_, elements_,
                                        std::is_const_v<Element> ? JNI_ABORT : 0);
  }
  Element* get() const { return static_cast<Element*>(elements_); }

 private:
  JNIEnv* env_;
  jarray array_;
  void* elements_;
};

void fill(JNIEnv* env, const Value& tensor, jarray array) {
  std::uint8_t* bytes = tensor.writable_bytes();
  if (bytes != nullptr) {
    std::memcpy(bytes, Pinned<const void>(env, array).get(), tensor.byte_size());
  }
}

jlong allocate(JNIEnv* env, jclass, jint type, jlongArray shape) {
  return guarded(env, [&] {
    return new_handle(Value::allocate(element_type_from_code(type), longs_of(env, shape)));
  });
}

jlong copy_of(JNIEnv* env, jclass, jint code, jlongArray sizes, jarray array, jlong byte_count) {
  return guarded(env, [&] {
    const ElementType type = element_type_from_code(code);
    const Shape shape = longs_of(env, sizes);
    Value::require_size(type, shape, static_cast<std::uint64_t>(byte_count));
    const ValuePtr tensor = Value::allocate(type, shape, false);
    fill(env, *tensor, array);
    return new_handle(tensor);
  });
}

jlong wrap(JNIEnv* env, jclass, jint type, jlongArray sizes, jobject buffer, jlong byte_count,
           jboolean is_writable) {
  return guarded(env, [&] {
    const Shape shape = longs_of(env, sizes);
    void* bytes = env->GetDirectBufferAddress(buffer);
    return new_handle(Value::wrap(element_type_from_code(type), shape, bytes,
                                  static_cast<std::uint64_t>(byte_count), is_writable == JNI_TRUE,
                                  anchor(env, buffer)));
  });
}

void write_bytes(JNIEnv* env, jclass, jobject resource, jarray array, jlong byte_count) {
  guarded(env, [&] {
    const ValuePtr tensor = lookup<Value>(env, resource);
    Value::require_size(tensor->type(), tensor->shape(), static_cast<std::uint64_t>(byte_count));
    fill(env, *tensor, array);
  });
}

void read_bytes(JNIEnv* env, jclass, jobject resource, jlong start, jarray array,
                jlong byte_count) {
  guarded(env, [&] {
    const ValuePtr tensor = lookup<Value>(env, resource);
    const auto offset = static_cast<std::uint64_t>(start);
    const auto size = static_cast<std::uint64_t>(byte_count);
    if (offset > tensor->byte_size() || size > tensor->byte_size() - offset) {
      throw Error(ErrorCode::kInvalidArgument, "The range is outside the tensor.");
    }
    if (size == 0) return;
    std::memcpy(Pinned<void>(env, array).get(), tensor->bytes() + offset,
                static_cast<std::size_t>(size));
  });
}

jobject borrow(JNIEnv* env, jclass, jobject resource) {
  return guarded(env, [&] {
    const ValuePtr tensor = lookup<Value>(env, resource);
    // Java makes the buffer read-only if the tensor is.
    return env->NewDirectByteBuffer(const_cast<std::uint8_t*>(tensor->bytes()),
                                    static_cast<jlong>(tensor->byte_size()));
  });
}

jboolean is_writable(JNIEnv* env, jclass, jobject resource) {
  return guarded(
      env, [&] { return static_cast<jboolean>(lookup<Value>(env, resource)->is_writable()); });
}

jlongArray shape_of(JNIEnv* env, jclass, jobject resource) {
  return guarded(env, [&] { return java_longs(env, lookup<Value>(env, resource)->shape()); });
}

jlong size_of(JNIEnv* env, jclass, jobject resource) {
  return guarded(env, [&] {
    const ValuePtr value = lookup<Value>(env, resource);
    return static_cast<jlong>(value->kind() == ValueKind::kTensor ? value->count()
                                                                  : value->part_count());
  });
}

jint tag(JNIEnv* env, jclass, jlong handle) {
  return guarded(env, [&] { return tag_of(*lookup<Value>(handle)); });
}

jlong share(JNIEnv* env, jclass, jobject resource) {
  return guarded(env, [&] { return new_handle(lookup<Value>(env, resource)); });
}

jlong of_strings(JNIEnv* env, jclass, jlongArray sizes, jobjectArray texts) {
  return guarded(env, [&] {
    const Shape shape = longs_of(env, sizes);
    const auto count = static_cast<std::uint64_t>(env->GetArrayLength(required(env, texts)));
    return new_handle(Value::of_strings(
        shape, count, [&](std::size_t i) { return utf8_at(env, texts, static_cast<jsize>(i)); }));
  });
}

jobjectArray read_strings(JNIEnv* env, jclass, jobject resource, jlong first, jint count) {
  return guarded(env, [&] {
    const ValuePtr tensor = lookup<Value>(env, resource);
    return java_strings(env, static_cast<std::size_t>(count), [&](std::size_t i) {
      return tensor->string_at(static_cast<std::size_t>(first) + i);
    });
  });
}

jlong sequence(JNIEnv* env, jclass, jobjectArray resources, jint type) {
  return guarded(env, [&] {
    std::vector<ValuePtr> elements;
    for (jsize i = 0, end = env->GetArrayLength(resources); i < end; ++i) {
      const Local<jobject> resource(env, env->GetObjectArrayElement(resources, i));
      elements.push_back(lookup<Value>(env, resource.get()));
    }
    return new_handle(Value::sequence(std::move(elements), element_type_from_code(type)));
  });
}

jlong map(JNIEnv* env, jclass, jobject keys, jobject values) {
  return guarded(env, [&] {
    return new_handle(Value::map(lookup<Value>(env, keys), lookup<Value>(env, values)));
  });
}

jlong part(JNIEnv* env, jclass, jobject resource, jint index) {
  return guarded(env, [&] {
    return new_handle(lookup<Value>(env, resource)->part(static_cast<std::size_t>(index)));
  });
}

template <typename From, typename To, typename Convert>
void convert_all(JNIEnv* env, jarray from, jarray to, Convert convert) {
  const jsize count = env->GetArrayLength(to);
  if (count == 0) return;
  const Pinned<const From> source(env, from);
  const Pinned<To> destination(env, to);
  for (jsize i = 0; i < count; ++i) destination.get()[i] = convert(source.get()[i]);
}

void widen_halves(JNIEnv* env, jclass, jint code, jshortArray bits, jfloatArray numbers) {
  guarded(env, [&] {
    const ElementType type = element_type_from_code(code);
    convert_all<std::uint16_t, float>(env, bits, numbers,
                                      [&](auto half) { return half_to_float(type, half); });
  });
}

void narrow_to_halves(JNIEnv* env, jclass, jint code, jfloatArray numbers, jshortArray bits) {
  guarded(env, [&] {
    const ElementType type = element_type_from_code(code);
    convert_all<float, std::uint16_t>(env, numbers, bits,
                                      [&](auto full) { return float_to_half(type, full); });
  });
}

}  // namespace

void register_value_natives(JNIEnv* env) {
  // clang-format off
  register_natives(env, java().native, {
      {"allocate", "(I[J)J", allocate},
      {"copyOf", "(I[J" JAVA_OBJECT "J)J", copy_of},
      {"wrap", "(I[JLjava/nio/Buffer;JZ)J", wrap},
      {"write", "(" RESOURCE JAVA_OBJECT "J)V", write_bytes},
      {"read", "(" RESOURCE "J" JAVA_OBJECT "J)V", read_bytes},
      {"borrow", "(" RESOURCE ")Ljava/nio/ByteBuffer;", borrow},
      {"isWritable", "(" RESOURCE ")Z", is_writable},
      {"shape", "(" RESOURCE ")[J", shape_of},
      {"size", "(" RESOURCE ")J", size_of},
      {"tag", "(J)I", tag},
      {"share", "(" RESOURCE ")J", share},
      {"ofStrings", "([J[" JAVA_STRING ")J", of_strings},
      {"readStrings", "(" RESOURCE "JI)[" JAVA_STRING, read_strings},
      {"sequence", "([" RESOURCE "I)J", sequence},
      {"map", "(" RESOURCE RESOURCE ")J", map},
      {"part", "(" RESOURCE "I)J", part},
      {"widenHalves", "(I[S[F)V", widen_halves},
      {"narrowToHalves", "(I[F[S)V", narrow_to_halves},
  });
  // clang-format on
}

}  // namespace sdkgen_core::jni
