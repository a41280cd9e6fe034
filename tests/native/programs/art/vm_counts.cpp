// Reads ART's tables of JNI references, which no Java method counts.
#include <jni.h>

#include <cstdio>
#include <sstream>

namespace art {
// ART's own class, as far as libart exports it.
struct JavaVMExt : JavaVM {
  __attribute__((visibility("default"))) void DumpForSigQuit(std::ostream& report);
};
}  // namespace art

extern "C" JNIEXPORT jintArray Java_sdkgen_tests_VmCounts_references(JNIEnv* env, jclass) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  std::ostringstream report;
  static_cast<art::JavaVMExt*>(vm)->DumpForSigQuit(report);
  jint counts[2] = {};
  const char* form = "JNI: CheckJNI is on; globals=%d (plus %d weak)";
  if (std::sscanf(report.str().c_str(), form, &counts[0], &counts[1]) < 1) {
    env->FatalError(report.str().c_str());
  }
  jintArray result = env->NewIntArray(2);
  if (result != nullptr) env->SetIntArrayRegion(result, 0, 2, counts);
  return result;
}
