#import <XCTest/XCTest.h>

#import "Runner.h"

#include <cstdlib>
#include <filesystem>

// Does the jobs that the bundle carries. The harness reads the results and judges them.
@interface RunnerTests : XCTestCase
@end

@implementation RunnerTests

- (void)testJobs {
  const char *name = std::getenv("SDKGEN_FOLDER");
  const char *jobs = std::getenv("SDKGEN_JOBS");
  const char *results = std::getenv("SDKGEN_RESULTS");
  if (name == nullptr || jobs == nullptr || results == nullptr) {
    XCTFail(@"Start this test with `sdkgen verify`.");
    return;
  }
  const auto folder = std::filesystem::path(std::getenv("HOME")) / name;
  // A second launch must find the files and the cache as the first left them.
  if (!std::filesystem::exists(folder)) {
    // The bundle is read-only, and earlier runs have left their models in the app's container.
    std::filesystem::remove_all(folder.parent_path());
    std::filesystem::create_directories(folder.parent_path());
    NSString *staged = [[NSBundle bundleForClass:[self class]].bundlePath
        stringByAppendingPathComponent:@"staged"];
    NSError *error = nil;
    if (![[NSFileManager defaultManager] copyItemAtPath:staged
                                                 toPath:@(folder.c_str())
                                                  error:&error]) {
      XCTFail(@"Cannot copy %@: %@", staged, error);
      return;
    }
  }
  std::filesystem::current_path(folder);
  runner::run_jobs(jobs, results);
}

@end
