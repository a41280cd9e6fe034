#pragma once

#include <jni.h>

namespace sdkgen_core::jni {

void register_text_natives(JNIEnv* env);

}  // namespace sdkgen_core::jni
