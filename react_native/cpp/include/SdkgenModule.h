#pragma once

#include <SdkgenSpecJSI.h>

#include <memory>

namespace facebook::react {

// The native half of NativeSdkgenModule.ts, which documents each method.
class JSI_EXPORT SdkgenModule : public NativeSdkgenModuleCxxSpec<SdkgenModule> {
 public:
  explicit SdkgenModule(std::shared_ptr<CallInvoker> invoker);
  ~SdkgenModule() override;

  jsi::Object load(jsi::Runtime& js, jsi::Object request, jsi::Function listener);
  jsi::Object run(jsi::Runtime& js, jsi::Object request, jsi::Function listener);
  jsi::Object close(jsi::Runtime& js, jsi::Object model, jsi::Function listener);
  jsi::Object cacheSize(jsi::Runtime& js, jsi::String folder, jsi::Function listener);
  jsi::Object clearCache(jsi::Runtime& js, jsi::String folder, jsi::Function listener);
  jsi::Object removeFromCache(jsi::Runtime& js, jsi::String folder, jsi::String modelName,
                              jsi::Function listener);
  jsi::Object verifyManifest(jsi::Runtime& js, jsi::String location, jsi::Function listener);
  void cancel(jsi::Runtime& js, jsi::Object task);

  jsi::Object endProfiling(jsi::Runtime& js, jsi::Object model);
  jsi::Object loadReport(jsi::Runtime& js, jsi::Object model);
  jsi::Object allocate(jsi::Runtime& js, double type, jsi::Array shape);
  jsi::Object convertFloats(jsi::Runtime& js, jsi::Object tensor, double type);
  jsi::Object defaultCacheFolder(jsi::Runtime& js);
  jsi::Object runtimeVersion(jsi::Runtime& js);
  void trimMemory(jsi::Runtime& js);
  void setTelemetryEnabled(jsi::Runtime& js, bool enabled);
  bool isTelemetryEnabled(jsi::Runtime& js);
};

}  // namespace facebook::react
