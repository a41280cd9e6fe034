#import "SdkgenPictureBridge.h"

@implementation SdkgenPreparedPicture {
  sdkgen_core::Placement _placement;
}

- (instancetype)initWithCore:(const sdkgen_core::PreparedPicture &)prepared {
  self = [super init];
  if (self == nil) return nil;
  _tensor = sdkgen_core::objc::wrap(prepared.tensor);
  _placement = prepared.placement;
  return self;
}

- (NSInteger)pictureWidth {
  return _placement.picture_width;
}

- (NSInteger)pictureHeight {
  return _placement.picture_height;
}

- (double)toPictureX:(double)inputX {
  return _placement.to_picture_x(inputX);
}

- (double)toPictureY:(double)inputY {
  return _placement.to_picture_y(inputY);
}

@end

namespace sdkgen_core::objc {
namespace {

const Cancellation *cancellation_of(const RunOptions *options) {
  return options != nullptr ? options->cancellation.get() : nullptr;
}

// A decoder cannot be stopped, so work that was cancelled in the queue must not reach it.
Picture unless_cancelled(SdkgenPicture *picture, const RunOptions *options) {
  Cancellation::check(cancellation_of(options));
  return core_picture(picture);
}

}  // namespace

Work PictureCalls::prepare(std::size_t input, SdkgenPicture *picture, SdkgenRunOptions *options,
                           Timing timing) const {
  const auto body = [=](const PictureTask &task, Reservation &model, const RunOptions *how) {
    // The model itself does not run, so `close` has nothing to wait for.
    model.end();
    const auto prepared = task.prepare(input, unless_cancelled(picture, how), cancellation_of(how));
    return [[SdkgenPreparedPicture alloc] initWithCore:prepared];
  };
  return reserve(options, timing, body);
}

Work PictureCalls::classify(SdkgenPicture *picture, NSInteger count, SdkgenRunOptions *options,
                            Timing timing) const {
  const auto body = [=](const PictureTask &task, Reservation &model, const RunOptions *how) {
    return labels_of(task.classify(model, unless_cancelled(picture, how), count, how));
  };
  return reserve(options, timing, body);
}

}  // namespace sdkgen_core::objc
