// A use of JNI that ART only warns of.

#include <jni.h>

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void*) {
  void* current = nullptr;
  vm->GetEnv(&current, JNI_VERSION_1_6);
  auto* env = static_cast<JNIEnv*>(current);
  const JNINativeMethod none{};
  env->RegisterNatives(env->FindClass("java/lang/Object"), &none, 0);
  return JNI_VERSION_1_6;
}
