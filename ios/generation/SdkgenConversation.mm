#import "SdkgenGenerationBridge.h"

using namespace sdkgen_core;
using namespace sdkgen_core::objc;

namespace {

NSArray<NSNumber *> *numbers_of(const TokenList &tokens) {
  NSMutableArray<NSNumber *> *numbers = [NSMutableArray arrayWithCapacity:tokens.size()];
  for (const std::int32_t token : tokens) [numbers addObject:@(token)];
  return numbers;
}

GenerationOptions core_options(SdkgenGenerationOptions *options) {
  return options != nil ? [options core] : GenerationOptions();
}

TextListener core_listener(SdkgenTextListener listener) {
  if (listener == nil) return nullptr;
  return [listener](std::string_view piece) {
    // Otherwise all that the app autoreleases would stay until the last token.
    @autoreleasepool {
      listener(string_of(piece));
    }
  };
}

}  // namespace

@implementation SdkgenGenerationResult

- (instancetype)initWithCore:(const GenerationResult &)result {
  self = [super init];
  if (self == nil) return nil;
  _text = string_of(result.text);
  _reason = static_cast<SdkgenStopReason>(result.reason);
  _promptTokens = numbers_of(result.prompt_tokens);
  _generatedTokens = numbers_of(result.generated_tokens);
  _cachedTokenCount = static_cast<NSInteger>(result.cached_token_count);
  _firstTokenMillis = result.first_token_milliseconds;
  _tokensPerSecond = result.tokens_per_second;
  return self;
}

- (NSString *)description {
  return _text;
}

@end

@implementation SdkgenTurn

- (instancetype)initWithMessage:(NSString *)message reply:(NSString *)reply {
  self = [super init];
  if (self == nil) return nil;
  _message = [message copy];
  _reply = [reply copy];
  return self;
}

- (BOOL)isEqual:(id)object {
  if (![object isKindOfClass:[SdkgenTurn class]]) return NO;
  SdkgenTurn *other = object;
  return [_message isEqual:other->_message] && [_reply isEqual:other->_reply];
}

- (NSUInteger)hash {
  return _message.hash ^ _reply.hash;
}

- (NSString *)description {
  return [NSString stringWithFormat:@"%@ -> %@", _message, _reply];
}

@end

@implementation SdkgenConversation {
  std::shared_ptr<Conversation> _core;
}

- (instancetype)initWithConversation:(std::shared_ptr<Conversation>)conversation {
  self = [super init];
  if (self == nil) return nil;
  _core = std::move(conversation);
  return self;
}

- (NSArray<SdkgenTurn *> *)history {
  NSMutableArray<SdkgenTurn *> *turns = [NSMutableArray array];
  for (const Turn &turn : _core->history()) {
    [turns addObject:[[SdkgenTurn alloc] initWithMessage:string_of(turn.message)
                                                   reply:string_of(turn.reply)]];
  }
  return turns;
}

- (Work)workToSend:(NSString *)message
           options:(SdkgenGenerationOptions *)options
            onText:(SdkgenTextListener)onText {
  _core->require_open();
  return [conversation = _core, text = text_of(message), fixed = core_options(options),
          listener = core_listener(onText)]() -> id {
    const GenerationResult result = conversation->send(text, fixed, listener);
    return [[SdkgenGenerationResult alloc] initWithCore:result];
  };
}

- (SdkgenGenerationResult *)send:(NSString *)message
                         options:(SdkgenGenerationOptions *)options
                          onText:(SdkgenTextListener)onText
                           error:(NSError **)error {
  return guarded(error, [&] { return [self workToSend:message options:options onText:onText](); });
}

- (void)send:(NSString *)message
       options:(SdkgenGenerationOptions *)options
        onText:(SdkgenTextListener)onText
    completion:(void (^)(SdkgenGenerationResult *, NSError *))completion {
  const auto prepare = [&] { return [self workToSend:message options:options onText:onText]; };
  in_background(prepare, completion);
}

- (void)close {
  _core->close();
}

@end

namespace sdkgen_core::objc {

Work GenerationCalls::complete(NSString *prompt, SdkgenGenerationOptions *options,
                               SdkgenTextListener listener, Timing) const {
  return [model = session(), tokens = task(), text = text_of(prompt), fixed = core_options(options),
          tell = core_listener(listener)]() -> id {
    const GenerationResult result = sdkgen_core::complete(model, tokens, text, fixed, tell);
    return [[SdkgenGenerationResult alloc] initWithCore:result];
  };
}

SdkgenConversation *GenerationCalls::conversation(NSString *system,
                                                  NSArray<SdkgenTurn *> *history) const {
  std::vector<Turn> turns;
  for (SdkgenTurn *turn in history) {
    if (![turn isKindOfClass:[SdkgenTurn class]]) refuse("An array of turns was expected.");
    turns.push_back({text_of(turn.message), text_of(turn.reply)});
  }
  auto made = std::make_shared<Conversation>(session(), task(), utf8_of(system), std::move(turns));
  return [[SdkgenConversation alloc] initWithConversation:std::move(made)];
}

}  // namespace sdkgen_core::objc
