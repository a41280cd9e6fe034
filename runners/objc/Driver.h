// The typed calls of each model, which the harness generates.

#import "SdkgenSDK.h"

#include <string>
#include <vector>

namespace runner {

// In the order of the model's generated signature, with nil for a value that is left out.
using Values = std::vector<id>;

struct Driver {
  SdkgenLoadOptions *(*default_options)();
  id (*load)(SdkgenModelSource *source, SdkgenLoadOptions *options, NSError **error);
  id (*run)(SdkgenModel *model, const Values &inputs, NSError **error);
  Values (*values)(id outputs);
};

Driver driver_of(const std::string &model);
Class tensor_class(NSInteger type);

inline NSArray *array_of(const Values &values, std::size_t first, std::size_t count) {
  NSMutableArray *array = [NSMutableArray array];
  for (std::size_t i = first; i < first + count; ++i) [array addObject:values[i]];
  return array;
}

// An NSError of the SDK, on its way to the job's result.
struct Failure {
  NSError *error;
};

// The result of a call that takes an NSError.
template <typename Call>
id checked(Call call) {
  NSError *__autoreleasing error = nil;
  id result = call(&error);
  if (result == nil) throw Failure{error};
  return result;
}

}  // namespace runner
