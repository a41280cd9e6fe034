// Stands in for the program that runs an XCTest bundle.

#import <Foundation/Foundation.h>

@protocol Tests
- (void)testJobs;
@end

int main() {
  @autoreleasepool {
    id<Tests> tests = [[NSClassFromString(@"RunnerTests") alloc] init];
    [tests testJobs];
    return tests == nil ? 65 : 0;
  }
}
