#import <Foundation/Foundation.h>

#import "SdkgenOptions.h"

NS_ASSUME_NONNULL_BEGIN

/// Gets a model's text as it is made, on the generating thread. A piece is never empty, and has
/// only whole characters.
NS_SWIFT_SENDABLE
typedef void (^SdkgenTextListener)(NSString *piece) NS_SWIFT_NAME(TextListener);

/// What a model generated, why it stopped, and how fast it was.
NS_SWIFT_NAME(GenerationResult)
NS_SWIFT_SENDABLE
@interface SdkgenGenerationResult : NSObject
- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;
/// All the pieces that the listener got.
@property(nonatomic, readonly) NSString *text;
@property(nonatomic, readonly) SdkgenStopReason reason;
/// The ids of the whole prompt, with any earlier turns. Empty if it did not fit the context.
@property(nonatomic, readonly) NSArray<NSNumber *> *promptTokens;
/// The ids that the model chose, with the stop token if one ended it.
@property(nonatomic, readonly) NSArray<NSNumber *> *generatedTokens;
/// How many of the prompt's tokens were in the key-value cache already.
@property(nonatomic, readonly) NSInteger cachedTokenCount;
/// The time until the first token was chosen. Zero if there was none.
@property(nonatomic, readonly) double firstTokenMillis;
/// The speed of the tokens after the first. Zero if there were none.
@property(nonatomic, readonly) double tokensPerSecond;
@end

/// A user's message, and what the model replied.
NS_SWIFT_NAME(Turn)
NS_SWIFT_SENDABLE
@interface SdkgenTurn : NSObject
- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;
- (instancetype)initWithMessage:(NSString *)message reply:(NSString *)reply;
@property(nonatomic, readonly) NSString *message;
@property(nonatomic, readonly) NSString *reply;
@end

/// A chat with a model, which remembers the earlier turns. It makes one reply at a time, and
/// several conversations can reply at once. Its key-value cache is freed when it is closed or
/// released.
NS_SWIFT_NAME(Conversation)
NS_SWIFT_SENDABLE
@interface SdkgenConversation : NSObject
- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;

/// The turns so far, also after it is closed. A new conversation can go on from them.
@property(nonatomic, readonly) NSArray<SdkgenTurn *> *history;

/// Makes the model's reply.
- (nullable SdkgenGenerationResult *)send:(NSString *)message
                                  options:(nullable SdkgenGenerationOptions *)options
                                   onText:(nullable SdkgenTextListener)onText
                                    error:(NSError **)error NS_SWIFT_NAME(send(_:options:onText:));

/// Makes the model's reply in the background, and calls both blocks there.
- (void)send:(NSString *)message
       options:(nullable SdkgenGenerationOptions *)options
        onText:(nullable SdkgenTextListener)onText
    completion:(void(NS_SWIFT_SENDABLE ^)(SdkgenGenerationResult *_Nullable, NSError *_Nullable))
                   completion NS_SWIFT_NAME(send(_:options:onText:completion:));

/// Cancels a reply that is being made, and frees the cache.
- (void)close;
@end

NS_ASSUME_NONNULL_END
