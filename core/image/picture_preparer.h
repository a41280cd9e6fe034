#pragma once

#include <memory>

#include "../base/cancellation.h"
#include "../base/json.h"
#include "../values/value.h"
#include "picture.h"

namespace sdkgen_core {

struct PreparedPicture {
  ValuePtr tensor;
  Placement placement;
};

// Makes one of a model's inputs from pictures. Several threads may use it at once.
class PicturePreparer {
 public:
  // `description` is what sdkgen/tasks/pictures.py writes.
  explicit PicturePreparer(const Json& description);
  PicturePreparer(const PicturePreparer&) = delete;
  PicturePreparer& operator=(const PicturePreparer&) = delete;
  ~PicturePreparer();

  // `cancellation` may be null.
  PreparedPicture prepare(const Picture& picture, const Cancellation* cancellation) const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace sdkgen_core
