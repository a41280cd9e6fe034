// What the test programs of the task API share. The models are those of with_tasks.py.

#import "Support.h"

#include <cmath>
#include <map>
#include <string>

template <typename Number, typename Tensor>
std::vector<Number> elements_of(Tensor *tensor) {
  CHECK(tensor != nil);
  std::vector<Number> values(static_cast<std::size_t>(tensor.count));
  CHECK([tensor getValues:values.data() count:tensor.count error:nullptr]);
  return values;
}

inline bool near(double found, double wanted) { return std::abs(found - wanted) < 1e-4; }

inline NSString *names_of(NSArray<VerifiedLabel *> *labels) {
  return [[labels valueForKey:@"name"] componentsJoinedByString:@" "];
}

inline VerifiedRunOptions *cancelled() {
  VerifiedRunOptions *options = [[VerifiedRunOptions alloc] init];
  options.cancellation = [[VerifiedCancellation alloc] init];
  [options.cancellation cancel];
  return options;
}

inline NSString *scratch(NSString *name) {
  return [@(std::getenv("SCRATCH")) stringByAppendingPathComponent:name];
}

template <typename Body>
void wait_until(Body holds) {
  for (int tries = 0; !holds(); ++tries) {
    CHECK(tries < 60'000);
    ::usleep(1000);
  }
}
