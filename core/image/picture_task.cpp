#include "picture_task.h"

#include "../tasks/task_support.h"

namespace sdkgen_core {

PictureTask::PictureTask(const Session& session, std::string_view description) {
  const Json json = parse_description(description);
  for (const Json& picture : json["pictures"].children) {
    preparers_.push_back(std::make_unique<const PicturePreparer>(picture));
  }
  if (const Json& classification = json["classification"]; !classification.children.empty()) {
    labelling_.emplace(classification);
    input_ = position_of(json["input"], session.signature().inputs());
    output_ = position_of(classification["output"], session.signature().outputs());
  }
}

PreparedPicture PictureTask::prepare(std::size_t input, const Picture& picture,
                                     const Cancellation* cancellation) const {
  return preparers_.at(input)->prepare(picture, cancellation);
}

std::vector<Label> PictureTask::classify(Reservation& model, const Picture& picture,
                                         std::int64_t count, const RunOptions* options) const {
  const TaskRuns runs(model, options);
  if (!labelling_) throw Error(ErrorCode::kInvalidArgument, "The model classifies no pictures.");
  Labelling::check_count(count);
  std::vector<ValuePtr> inputs = runs.empty_inputs();
  inputs.at(input_) = prepare(0, picture, runs.cancellation()).tensor;
  return labelling_->best(runs.run(inputs, output_), count);
}

}  // namespace sdkgen_core
