#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "../run/session.h"
#include "../tasks/labels.h"
#include "picture_preparer.h"

namespace sdkgen_core {

// A model's picture inputs, and its image task if it has one. Several threads may use it at once.
class PictureTask {
 public:
  // `description` is the text that sdkgen/tasks/descriptions.py writes.
  PictureTask(const Session& session, std::string_view description);

  // `input` counts the model's picture inputs only.
  PreparedPicture prepare(std::size_t input, const Picture& picture,
                          const Cancellation* cancellation = nullptr) const;

  // It ends the reservation, also when it fails. `options` may be null.
  std::vector<Label> classify(Reservation& model, const Picture& picture, std::int64_t count,
                              const RunOptions* options) const;

 private:
  std::vector<std::unique_ptr<const PicturePreparer>> preparers_;
  std::optional<Labelling> labelling_;
  // Positions in the signature.
  std::size_t input_ = 0;
  std::size_t output_ = 0;
};

}  // namespace sdkgen_core
