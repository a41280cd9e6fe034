// The typed calls of each model, which the harness generates.

// Not the umbrella header, which would have the whole runner compiled again for each model.
#import "SdkgenModel.h"
#import "SdkgenModelRuntime.h"
#import "SdkgenTensors.h"

#include <string>
#include <vector>

namespace runner {

// In the order of the model's generated signature, with nil for a value that is left out.
using Values = std::vector<id>;

// One call to a task API, as sdkgen/harness/protocol/calls.py describes it.
struct Call {
  std::string method;
  NSInteger number;
  // The texts, or the picture.
  NSArray<NSString *> *words;

  NSString *word(NSUInteger index) const { return [words objectAtIndex:index]; }
};

struct Driver {
  SdkgenLoadOptions *(*default_options)();
  id (*load)(SdkgenModelSource *source, SdkgenLoadOptions *options, NSError **error);
  id (*run)(SdkgenModel *model, const Values &inputs, NSError **error);
  Values (*values)(id outputs);
  // Null unless the SDK has a store.
  id (*fetch)(NSURL *url, NSURL *folder, SdkgenLoadOptions *options, NSError **error);
  // Null unless the model has a task, a tokenizer or a picture input.
  Values (*answer)(SdkgenModel *model, const Call &call) = nullptr;
  // Null unless it has a tokenizer.
  SdkgenModelSource *(*with_table)(SdkgenModelSource *source, SdkgenModelSource *table) = nullptr;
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
