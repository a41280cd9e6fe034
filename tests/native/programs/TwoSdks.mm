// Loads cached weights through two statically linked SDKs at once, over and over.

#import "SecondSDK.h"
#import "VerifiedSDK.h"

#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

template <typename Model, typename Tensor>
static void load_and_run(unsigned long long &cached, float &result) {
  @autoreleasepool {
    const std::vector<float> ones(256, 1);
    NSError *error = nil;
    Model *model = [[Model alloc] initWithURL:[NSURL fileURLWithPath:@"Layers.onnx"] error:&error];
    Tensor *x = [[Tensor alloc] initWithValues:ones.data()
                                         count:256
                                         shape:@[ @1, @256 ]
                                         error:nullptr];
    cached = model.loadReport.cachedBytes;
    NSData *y = [model runWithX:x error:&error].y.data;
    if (y == nil) {
      std::fprintf(stderr, "%s\n", error.localizedDescription.UTF8String);
      std::_Exit(1);
    }
    result = *static_cast<const float *>(y.bytes);
  }
}

int main() {
  @autoreleasepool {
    for (int round = 0; round < 10; ++round) {
      unsigned long long cached[2] = {};
      float results[2] = {};
      std::thread other([&] { load_and_run<Second, SecondFloat32Tensor>(cached[1], results[1]); });
      load_and_run<VerifiedLayers, VerifiedFloat32Tensor>(cached[0], results[0]);
      other.join();
      std::printf("%llu %llu %s %f\n", cached[0], cached[1],
                  results[0] == results[1] ? "true" : "false", results[0]);
    }
  }
}
