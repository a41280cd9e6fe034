// Generates text, and gives the lines of sdkgen/harness/protocol/replies.py.

#import "Answers.h"

#include <cstdio>

namespace runner {

inline NSString *hex_of(NSString *text) {
  NSData *data = [text dataUsingEncoding:NSUTF8StringEncoding];
  NSMutableString *digits = [NSMutableString string];
  for (NSUInteger i = 0; i < data.length; ++i) {
    [digits appendFormat:@"%02x", static_cast<const unsigned char *>(data.bytes)[i]];
  }
  return digits;
}

inline void add_line(NSMutableArray<NSString *> *lines, NSString *line) {
  [lines addObject:line];
  std::puts(line.UTF8String);
  std::fflush(stdout);
}

inline NSString *line_of(SdkgenGenerationResult *result) {
  return [NSString
      stringWithFormat:@"sdkgen-reply;%d;%d;%f;%f;%@;%@;%@", static_cast<int>(result.reason),
                       static_cast<int>(result.cachedTokenCount), result.firstTokenMillis,
                       result.tokensPerSecond, [result.promptTokens componentsJoinedByString:@","],
                       [result.generatedTokens componentsJoinedByString:@","], hex_of(result.text)];
}

inline SdkgenGenerationOptions *generation_options_of(const Call &call) {
  SdkgenGenerationOptions *options = [[SdkgenGenerationOptions alloc] init];
  options.maxTokens = static_cast<int>(call.number);
  if (call.word(1).length > 0) options.temperature = call.word(1).floatValue;
  options.topK = call.word(2).intValue;
  options.topP = call.word(3).floatValue;
  if (call.word(4).length > 0) options.seed = call.word(4).longLongValue;
  return options;
}

// `generate` takes a text, options, a listener and an NSError.
template <typename Generate>
Values reply_lines(const Call &call, Generate generate) {
  constexpr NSUInteger kFirstText = 5;
  NSMutableArray<NSString *> *lines = [NSMutableArray array];
  const SdkgenTextListener listener = ^(NSString *piece) {
    add_line(lines, [@"sdkgen-piece;" stringByAppendingString:hex_of(piece)]);
  };
  for (NSUInteger i = kFirstText; i < call.words.count; ++i) {
    SdkgenGenerationResult *result = checked([&](NSError **error) {
      return generate(call.word(i), generation_options_of(call), listener, error);
    });
    add_line(lines, line_of(result));
  }
  return {checked([&](NSError **error) {
    return [[SdkgenStringTensor alloc] initWithStrings:lines
                                                 shape:shape_of(lines.count)
                                                 error:error];
  })};
}

inline Values chat_lines(SdkgenConversation *talk, const Call &call) {
  const auto send = [&](NSString *text, SdkgenGenerationOptions *options,
                        SdkgenTextListener listener, NSError **error) {
    return [talk send:text options:options onText:listener error:error];
  };
  const Values lines = reply_lines(call, send);
  [talk close];
  return lines;
}

}  // namespace runner
