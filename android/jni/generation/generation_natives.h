#pragma once

#include <jni.h>

namespace sdkgen_core::jni {

void register_generation_natives(JNIEnv* env);

}  // namespace sdkgen_core::jni
