// The answers of sdkgen/harness/protocol/calls.py that text and pictures share.

#import "Driver.h"
#import "SdkgenSDK.h"

namespace runner {

inline NSArray<NSNumber *> *shape_of(std::size_t count) {
  return [NSArray arrayWithObject:@(static_cast<long long>(count))];
}

inline id floats_of(const std::vector<float> &numbers) {
  return checked([&](NSError **error) {
    return [[SdkgenFloat32Tensor alloc] initWithValues:numbers.data()
                                                 count:static_cast<NSInteger>(numbers.size())
                                                 shape:shape_of(numbers.size())
                                                 error:error];
  });
}

inline Values labels_answer(NSArray<SdkgenLabel *> *labels) {
  std::vector<std::int64_t> indices;
  std::vector<float> scores;
  NSMutableArray<NSString *> *names = [NSMutableArray array];
  for (SdkgenLabel *label in labels) {
    indices.push_back(label.index);
    scores.push_back(label.score);
    [names addObject:label.name];
  }
  NSArray<NSNumber *> *shape = shape_of(indices.size());
  id index_tensor = checked([&](NSError **error) {
    return [[SdkgenInt64Tensor alloc] initWithValues:indices.data()
                                               count:static_cast<NSInteger>(indices.size())
                                               shape:shape
                                               error:error];
  });
  id name_tensor = checked([&](NSError **error) {
    return [[SdkgenStringTensor alloc] initWithStrings:names shape:shape error:error];
  });
  return {index_tensor, name_tensor, floats_of(scores)};
}

}  // namespace runner
