// Starts a desktop VM with app.jar, in which stand-ins take the place of Android's classes.

#include <jni.h>

#include <array>
#include <cstdlib>

#include "host.h"

void host::start_app(facebook::jsi::Runtime&,
                     const std::shared_ptr<facebook::react::CallInvoker>&) {
  static JavaVM* vm = nullptr;
  if (vm != nullptr) return;
  std::array<JavaVMOption, 7> options{};
  std::size_t count = 0;
  for (const char* option :
       {"-Djava.class.path=app.jar", "-Djava.io.tmpdir=.", "-Xcheck:jni", "-Xrs",
        "-XX:+UseSerialGC", "-XX:-UsePerfData", "--add-opens=java.base/java.io=ALL-UNNAMED"}) {
    options.at(count++).optionString = const_cast<char*>(option);
  }
  JavaVMInitArgs arguments{JNI_VERSION_1_8, static_cast<jint>(count), options.data(), JNI_FALSE};
  JNIEnv* env = nullptr;
  if (JNI_CreateJavaVM(&vm, reinterpret_cast<void**>(&env), &arguments) != JNI_OK) std::_Exit(1);
  if (jclass app = env->FindClass("sdkgen/runner/StandInApp")) {
    env->CallStaticVoidMethod(app, env->GetStaticMethodID(app, "start", "()V"));
  }
  if (env->ExceptionCheck() == JNI_TRUE) {
    env->ExceptionDescribe();
    std::_Exit(1);
  }
}
