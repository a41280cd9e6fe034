// Turns an app's picture into the core's, for the models' classes and for React Native.

#import "SdkgenPicture.h"
#import "SdkgenTaskBridge.h"

#include "core/image/picture_task.h"

NS_ASSUME_NONNULL_BEGIN

namespace sdkgen_core::objc {

// Decodes, draws or locks the pixels now. They stay readable for as long as the result lives.
Picture core_picture(SdkgenPicture *_Nullable picture);

// Their work reads the picture, now or later on another thread.
class PictureCalls : public TaskHolder<PictureTask> {
 public:
  // `input` counts the model's picture inputs only.
  Work prepare(std::size_t input, SdkgenPicture *picture, SdkgenRunOptions *_Nullable options,
               Timing timing) const;
  Work classify(SdkgenPicture *picture, NSInteger count, SdkgenRunOptions *_Nullable options,
                Timing timing) const;
};

}  // namespace sdkgen_core::objc

NS_ASSUME_NONNULL_END
