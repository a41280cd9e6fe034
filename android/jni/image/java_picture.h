#pragma once

#include <jni.h>

#include "../jni_support.h"
#include "core/image/picture.h"

namespace sdkgen_core::jni {

// The core's view of a Java `Picture`, checked and ready to be read. It holds no local reference,
// and calls Java for its rows and when its last copy is destroyed. So it belongs to this thread,
// which must stay attached, and both making and reading it may throw JavaThrew.
Picture picture_of(JNIEnv* env, jobject picture);

// Throws what `check_picture` would, without touching a pixel.
void check_java_picture(JNIEnv* env, jobject picture);

}  // namespace sdkgen_core::jni
