#pragma once

#include <jni.h>

#include "core/source/source.h"
#include "core/tables/options.h"
#include "jni_support.h"

namespace sdkgen_core::jni {

// Calls back into a Java `Loading`. It and what it returns belong to one native call.
class JavaLoading {
 public:
  JavaLoading(JNIEnv* env, jobject loading);

  Source source() const;
  void report_progress(LoadStage stage, std::uint64_t done, std::uint64_t total) const;

 private:
  // The model itself if `name` is null.
  std::optional<Content> open(jstring name) const;
  StreamContent stream_of(jobject content, std::string reason) const;

  JNIEnv* env_;
  jobject loading_;
  jmethodID open_;
  jmethodID progress_;
};

}  // namespace sdkgen_core::jni
