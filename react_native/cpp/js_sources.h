#pragma once

#include <map>
#include <string>

#include "core/base/cancellation.h"
#include "js_support.h"
#include "platform.h"

namespace sdkgen_core::react {

// A `WireSource` of source.ts, in a form that any thread can open.
class SourceRequest {
 public:
  SourceRequest(jsi::Runtime& js, const jsi::Object& wire);

  // The result refers to this object and to both arguments.
  Source open(const platform::Open& open_on_platform, const Cancellation& cancellation) const;

 private:
  struct File {
    File(jsi::Runtime& js, const jsi::Object& wire);
    Source open(const platform::Open& open_on_platform, const Cancellation& cancellation) const;

    SourceKind kind;
    // A location, base64, or a copy of the engine's bytes.
    std::string text;
    std::string key;
    MemoryContent borrowed;
  };

  File model_;
  std::map<std::string, File> weights_;
};

}  // namespace sdkgen_core::react
