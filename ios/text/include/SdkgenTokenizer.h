#import <Foundation/Foundation.h>

#import "SdkgenModelSource.h"
#import "SdkgenTensors.h"

NS_ASSUME_NONNULL_BEGIN

/// How texts become tokens.
NS_SWIFT_NAME(TokenOptions)
@interface SdkgenTokenOptions : NSObject
/// Puts the model's own tokens around the text, such as [CLS] and [SEP]. The default is true.
@property(nonatomic) BOOL addSpecialTokens;
/// Longer texts are cut to this many tokens, with the special ones. Zero is no limit. The default
/// is nil, for the model's own limit.
@property(nonatomic, copy, nullable) NSNumber *maxTokens;
/// Rows are padded to the longest, and to at least this many tokens. The default is 0.
@property(nonatomic) NSInteger padTo;
@end

/// A row of tokens for each text, as tensors that a model's `run` takes.
NS_SWIFT_NAME(Tokens)
NS_SWIFT_SENDABLE
@interface SdkgenTokens : NSObject
- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;
@property(nonatomic, readonly) SdkgenInt64Tensor *ids;
/// 1 for a token, and 0 for padding.
@property(nonatomic, readonly) SdkgenInt64Tensor *attentionMask;
/// Tells the two texts of a pair apart, if the model does.
@property(nonatomic, readonly) SdkgenInt64Tensor *typeIds;
/// The shape of all three: the number of texts, then the length of a row.
@property(nonatomic, readonly) NSArray<NSNumber *> *shape;
/// A copy of one text's ids, without its padding.
- (nullable NSArray<NSNumber *> *)idsInRow:(NSInteger)row
                                     error:(NSError **)error NS_SWIFT_NAME(ids(inRow:));
@end

/// Turns text into a model's tokens, and back. It stays valid after its model is closed.
NS_SWIFT_NAME(Tokenizer)
NS_SWIFT_SENDABLE
@interface SdkgenTokenizer : NSObject

- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;

/// One more than the highest id.
@property(nonatomic, readonly) NSInteger size;
/// The most tokens that the model takes, or zero if it has no limit.
@property(nonatomic, readonly) NSInteger maxTokens;

/// One row, with the special tokens and cut to the model's limit.
- (nullable SdkgenTokens *)encodeText:(NSString *)text
                                error:(NSError **)error NS_SWIFT_NAME(encode(_:));

/// One row.
- (nullable SdkgenTokens *)encodeText:(NSString *)text
                              options:(nullable SdkgenTokenOptions *)options
                                error:(NSError **)error NS_SWIFT_NAME(encode(_:options:));

/// One row for two texts that the model reads together, such as a question and a passage.
- (nullable SdkgenTokens *)encodeText:(NSString *)text
                                 pair:(NSString *)pair
                              options:(nullable SdkgenTokenOptions *)options
                                error:(NSError **)error NS_SWIFT_NAME(encode(_:pair:options:));

/// A row for each text.
- (nullable SdkgenTokens *)encodeTexts:(NSArray<NSString *> *)texts
                               options:(nullable SdkgenTokenOptions *)options
                                 error:(NSError **)error NS_SWIFT_NAME(encode(_:options:));

/// A row for each text and the pair at the same position.
- (nullable SdkgenTokens *)encodeTexts:(NSArray<NSString *> *)texts
                                 pairs:(NSArray<NSString *> *)pairs
                               options:(nullable SdkgenTokenOptions *)options
                                 error:(NSError **)error NS_SWIFT_NAME(encode(_:pairs:options:));

/// The text of these ids, without special tokens. Ids that no token has are left out.
- (nullable NSString *)decodeIds:(NSArray<NSNumber *> *)ids
                           error:(NSError **)error NS_SWIFT_NAME(decode(_:));

/// The text of these ids. Ids that no token has are left out.
- (nullable NSString *)decodeIds:(NSArray<NSNumber *> *)ids
               skipSpecialTokens:(BOOL)skipSpecialTokens
                           error:(NSError **)error NS_SWIFT_NAME(decode(_:skipSpecialTokens:));

/// Nil unless the vocabulary has exactly this token.
- (nullable NSNumber *)idOfToken:(NSString *)token NS_SWIFT_NAME(id(of:));

/// The token as the vocabulary spells it, or nil if none has this id.
- (nullable NSString *)tokenOfId:(int64_t)tokenId NS_SWIFT_NAME(token(of:));

@end

@interface SdkgenModelSource (Tokenizer)
/// This source, with the tokenizer's table taken from elsewhere. Data and descriptors need this,
/// and so does a security-scoped URL of the model alone. Other sources find the table beside the
/// model.
- (SdkgenModelSource *)withTokenizer:(SdkgenModelSource *)table NS_SWIFT_NAME(withTokenizer(_:));
@end

NS_ASSUME_NONNULL_END
