// The module's methods for picture_task.ts.

#include <utility>

#include "SdkgenModule.h"
#include "core/base/option_settings.h"
#include "core/image/picture_task.h"
#include "js_values.h"
#include "picture_request.h"
#include "tasks/js_tasks.h"

namespace facebook::react {
namespace {

namespace core = sdkgen_core;
using namespace core::react;

std::shared_ptr<const PictureRequest> picture_at(jsi::Runtime& js, const jsi::Object& request) {
  return std::make_shared<PictureRequest>(js, request.getPropertyAsObject(js, "picture"));
}

jsi::Object js_prepared(jsi::Runtime& js, const core::PreparedPicture& prepared) {
  const core::Placement& placement = prepared.placement;
  jsi::Object object(js);
  object.setProperty(js, "tensor", js_value(js, prepared.tensor));
  object.setProperty(js, "pictureWidth", static_cast<double>(placement.picture_width));
  object.setProperty(js, "pictureHeight", static_cast<double>(placement.picture_height));
  object.setProperty(js, "scaleX", placement.scale_x);
  object.setProperty(js, "scaleY", placement.scale_y);
  object.setProperty(js, "offsetX", placement.offset_x);
  object.setProperty(js, "offsetY", placement.offset_y);
  return object;
}

}  // namespace

jsi::Object SdkgenModule::openPictures(jsi::Runtime& js, jsi::Object request,
                                       jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    return [model = model_at(js, request),
            description = text_at(js, request, "description")](const Task&) -> Task::Result {
      const auto pictures = std::make_shared<const core::PictureTask>(*model->session, description);
      return [model, pictures](jsi::Runtime&) {
        model->pictures = pictures;
        return jsi::Value::null();
      };
    };
  });
}

jsi::Object SdkgenModule::preparePicture(jsi::Runtime& js, jsi::Object request,
                                         jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    return [preparer = still_open(model_at(js, request)->pictures),
            input = static_cast<std::size_t>(integer_at(js, request, "input")),
            given = picture_at(js, request)](const Task& task) -> Task::Result {
      core::PreparedPicture prepared;
      given->with_picture(*task.cancellation(), [&](const core::Picture& picture) {
        prepared = preparer->prepare(input, picture, task.cancellation().get());
      });
      return [prepared](jsi::Runtime& later) { return js_prepared(later, prepared); };
    };
  });
}

jsi::Object SdkgenModule::classifyPicture(jsi::Runtime& js, jsi::Object request,
                                          jsi::Function listener) {
  return Task::start(js, jsInvoker_, std::move(listener), [&] {
    const auto model = model_at(js, request);
    return [session = model->session, classifier = still_open(model->pictures),
            given = picture_at(js, request), count = integer_at(js, request, "count"),
            options =
                core::run_options_of(texts_at(js, request, "settings"))](const Task& task) mutable {
      options.cancellation = task.cancellation();
      core::Reservation reservation(session, true);
      std::vector<core::Label> labels;
      given->with_picture(*task.cancellation(), [&](const core::Picture& picture) {
        labels = classifier->classify(reservation, picture, count, &options);
      });
      return labels_result(std::move(labels));
    };
  });
}

}  // namespace facebook::react
