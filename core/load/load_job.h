#pragma once

#include <memory>
#include <string>

#include "../values/signature.h"
#include "prepared_model.h"

namespace sdkgen_core {

// One call to load a model. It owns all that it needs, so that packing can outlast the call.
struct LoadJob {
  LoadJob(Source source, Signature expected, LoadOptions chosen);

  // All that a cache entry for this load depends on.
  Origin origin() const;
  std::string cache_key() const;
  // Throws unless the session fits the signature, and was made of files that have not changed.
  void check(const OrtSession* session) const;

  const Signature signature;
  const LoadOptions options;
  const Cache cache;
  // What is known before there is a session.
  LoadReport report;
  const std::shared_ptr<PreparedModel> model;
};

}  // namespace sdkgen_core
