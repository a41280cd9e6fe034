// The pictures of sdkgen/harness/protocol/calls.py, and the answer for a prepared one.

#import "Answers.h"

#include <filesystem>

namespace runner {

inline SdkgenPicture *picture_of(const Call &call) {
  NSString *path = @(std::filesystem::absolute(call.word(0).UTF8String).c_str());
  if (call.words.count == 1) return [SdkgenPicture path:path];
  const std::string format = call.word(1).UTF8String;
  SdkgenPicture *picture = [SdkgenPicture pixels:[NSData dataWithContentsOfFile:path]
                                           width:call.word(2).integerValue
                                          height:call.word(3).integerValue
                                          format:format == "rgba"  ? SdkgenPixelFormatRgba
                                                 : format == "rgb" ? SdkgenPixelFormatRgb
                                                                   : SdkgenPixelFormatGrey
                                       rowStride:call.word(4).integerValue];
  picture = [picture rotatedByDegrees:call.word(5).integerValue];
  return call.word(6).integerValue != 0 ? [picture mirrored] : picture;
}

inline Values prepared_answer(SdkgenPreparedPicture *prepared) {
  constexpr double kFarPoint = 100;
  std::vector<float> numbers{static_cast<float>(prepared.pictureWidth),
                             static_cast<float>(prepared.pictureHeight)};
  for (const double point : {0.0, kFarPoint}) {
    numbers.push_back(static_cast<float>([prepared toPictureX:point]));
    numbers.push_back(static_cast<float>([prepared toPictureY:point]));
  }
  return {prepared.tensor, floats_of(numbers)};
}

}  // namespace runner
