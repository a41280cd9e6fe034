// The Objective-C++ program of tests/rigs/faults/soak.py that generates text.

#import "Support.h"

#include <fstream>

namespace {

void converse(VerifiedChat *chat, int turn) {
  auto *talk = [chat conversationWithSystem:@"Be brief" history:nil error:nullptr];
  auto *options = [[VerifiedGenerationOptions alloc] init];
  auto *stop = options.cancellation = [[VerifiedCancellation alloc] init];
  VerifiedTextListener cancels = ^(NSString *) {
    [stop cancel];
  };
  CHECK([[talk send:@"a" options:options onText:cancels error:nullptr].text isEqual:@"H"]);
  options.cancellation = nil;
  options.topP = 2;
  FAILS(InvalidArgument, @"topP", [talk send:@"b" options:options onText:nil error:&error]);
  VerifiedGenerationResult *result = await(
      nullptr, [&](auto done) { [talk send:@"c" options:nil onText:cancels completion:done]; });
  CHECK(result.reason == VerifiedStopReasonStopToken && talk.history.count == 2);
  // The others are left to ARC.
  if (turn % 2 == 0) [talk close];
}

void complete(VerifiedWriter *writer, int turn) {
  auto *options = [[VerifiedGenerationOptions alloc] init];
  options.seed = turn;
  options.maxTokens = 1 + (turn % 20);
  CHECK([writer complete:@"Once" options:options onText:nil error:nullptr] != nil);
}

void close_during_a_reply(VerifiedChat *chat) {
  VerifiedTextListener closes = ^(NSString *) {
    [chat close];
  };
  FAILS(Closed, @"closed", [chat complete:@":" options:nil onText:closes error:&error]);
}

}  // namespace

int main(int, char **arguments) {
  @autoreleasepool {
    auto *options = [[VerifiedLoadOptions alloc] init];
    options.cacheFolder = file(@(arguments[1]));
    options.intraOpThreads = 1;
    VerifiedChat *chat = load<VerifiedChat>(@"chat", options);
    VerifiedWriter *writer = load<VerifiedWriter>(@"writer", options);
    for (int round = 0; round < std::atoi(arguments[3]); ++round) {
      for (int i = 0; i < std::atoi(arguments[4]); ++i) {
        @autoreleasepool {
          converse(chat, i);
          complete(writer, i);
        }
      }
      for (int i = 0; i < std::atoi(arguments[5]); ++i) {
        @autoreleasepool {
          close_during_a_reply(load<VerifiedChat>(@"chat", options));
        }
      }
      std::puts("round");
      std::fflush(stdout);
      const std::ofstream pause(arguments[2]);
    }
  }
  return 0;
}
