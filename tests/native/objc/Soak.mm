// The Objective-C++ program of tests/rigs/faults/soak.py.

#import "Support.h"

#include <fstream>
#include <random>

namespace {

NSURL *cache;

VerifiedLoadOptions *quiet() {
  auto *options = [[VerifiedLoadOptions alloc] init];
  options.cacheFolder = cache;
  options.logSeverity = VerifiedLogSeverityFatal;
  options.config = @{@"session.intra_op.allow_spinning" : @"0"};
  return options;
}

VerifiedStringTensor *string(NSString *text, NSArray *shape) {
  return [[VerifiedStringTensor alloc] initWithStrings:@[ text ] shape:shape error:nullptr];
}

float result_of(VerifiedLayers *model, std::size_t rows) {
  auto *x = floats(std::vector<float>(256 * rows, 1), @[ @(rows), @256 ]);
  return values_of([model runWithX:x error:nullptr].y).at(0);
}

struct Soak {
  std::mt19937 random{0};
  VerifiedLayers *layers = load<VerifiedLayers>(@"Layers", quiet());
  VerifiedEcho *echo = load<VerifiedEcho>(@"Echo", quiet());
  VerifiedTexts *texts = load<VerifiedTexts>(@"GarbledTexts", quiet());
  NSData *bytes = [NSData dataWithContentsOfFile:@"Layers.onnx"];
  float expected = result_of(layers, 1);

  void run(int turn) {
    const std::size_t size = 1 + (random() % 4096);
    if (turn % 3 == 0) {
      CHECK(std::abs(result_of(layers, 1 + (size % 32)) - expected) < 1e-4F);
    } else if (turn % 3 == 1) {
      auto *x = [[VerifiedFloat32Tensor alloc] initWithData:[NSMutableData dataWithLength:4 * size]
                                                      shape:@[ @(size) ]
                                                      error:nullptr];
      VerifiedEchoOutputs *out =
          turn % 30 == 1 ? await(nullptr, [&](auto done) { [echo runWithX:x completion:done]; })
                         : [echo runWithX:x error:nullptr];
      CHECK(out.xOut.data.length == 4 * size);
    } else {
      NSString *text = [@"" stringByPaddingToLength:size withString:@"x" startingAtIndex:0];
      CHECK([[texts runWithText:string(text, @[ @1 ])
                          error:nullptr].textOut.strings[0] isEqual:text]);
    }
  }

  void fail_to_run(int turn) const {
    if (turn % 3 == 0) FAILS(ShapeMismatch, @"'x'", [layers runWithX:pair(1, 2) error:&error]);
    if (turn % 3 == 1)
      FAILS(RunFailed, @"Concat", [texts runWithText:string(@"", @[ @1, @1 ]) error:&error]);
    if (turn % 3 == 2)
      FAILS(InvalidArgument, @"elements",
            [[VerifiedFloat32Tensor alloc] initWithData:[NSMutableData dataWithLength:4096]
                                                  shape:@[]
                                                  error:&error]);
  }

  void load_once(int turn) const {
    VerifiedLoadOptions *options = quiet();
    options.weights = static_cast<VerifiedWeightsMode>(1 + (turn % 3));
    VerifiedModelSource *from =
        turn % 2 == 0 ? source(@"Layers") : [VerifiedModelSource data:bytes];
    auto *model = [[VerifiedLayers alloc] initWithSource:from options:options error:nullptr];
    CHECK(model.loadReport.weights == options.weights);
    CHECK(std::abs(result_of(model, 1) - expected) < 1e-4F);
    // The others are left to ARC.
    if (turn % 4 == 0) [model close];
  }

  void fail_to_load(int turn) const {
    VerifiedLoadOptions *options = quiet();
    const auto from = [&](VerifiedModelSource *where, NSError **error) {
      return [[VerifiedLayers alloc] initWithSource:where options:options error:error];
    };
    if (turn % 4 == 0) FAILS(FileNotFound, @"absent", from(source(@"absent"), &error));
    if (turn % 4 == 1) FAILS(WrongModel, @"Layers", from(source(@"Echo"), &error));
    if (turn % 4 == 2) {
      NSData *half = [bytes subdataWithRange:NSMakeRange(0, 1'500'000)];
      FAILS(FileTruncated, @"1500000", from([VerifiedModelSource data:half], &error));
    }
    if (turn % 4 == 3) {
      auto *cancellation = [[VerifiedCancellation alloc] init];
      options.cancellation = cancellation;
      options.onProgress = ^(VerifiedLoadStage, uint64_t done, uint64_t) {
        if (done > 0) [cancellation cancel];
      };
      FAILS(Cancelled, @"Cancelled", from(source(@"OtherLayers"), &error));
    }
  }
};

}  // namespace

int main(int, char **arguments) {
  @autoreleasepool {
    cache = file(@(arguments[1]));
    Soak soak;
    for (int round = 0; round < std::atoi(arguments[3]); ++round) {
      for (int i = 0; i < std::atoi(arguments[4]); ++i) {
        @autoreleasepool {
          soak.run(i);
          if (i % 10 == 0) soak.fail_to_run(i / 10);
        }
      }
      for (int i = 0; i < std::atoi(arguments[5]); ++i) {
        @autoreleasepool {
          soak.load_once(i);
          soak.fail_to_load(i);
        }
      }
      std::puts("round");
      std::fflush(stdout);
      const std::ofstream pause(arguments[2]);
    }
  }
  return 0;
}
