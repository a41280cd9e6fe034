#import "SdkgenTextBridge.h"

using namespace sdkgen_core;
using namespace sdkgen_core::objc;

namespace {

TextOptions core_options(SdkgenTokenOptions *chosen) {
  TextOptions options;
  if (chosen == nil) return options;
  options.add_special_tokens = chosen.addSpecialTokens;
  if (chosen.maxTokens != nil) options.max_tokens = chosen.maxTokens.longLongValue;
  options.pad_to = chosen.padTo;
  return options;
}

std::vector<Text> without_pairs(NSArray<NSString *> *texts) {
  std::vector<Text> rows;
  for (std::string &text : texts_of(texts)) rows.push_back({std::move(text), std::nullopt});
  return rows;
}

std::vector<Text> with_pairs(NSArray<NSString *> *texts, NSArray<NSString *> *pairs) {
  std::vector<Text> rows = without_pairs(texts);
  std::vector<std::string> seconds = texts_of(pairs);
  if (seconds.size() != rows.size()) {
    refuse("There are " + std::to_string(rows.size()) + " texts and " +
           std::to_string(seconds.size()) + " pairs. Give one pair for each text.");
  }
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].pair = std::move(seconds[i]);
  return rows;
}

std::vector<std::int64_t> ids_of(NSArray<NSNumber *> *numbers) {
  if (![numbers isKindOfClass:[NSArray class]]) refuse("An array of ids was expected.");
  std::vector<std::int64_t> ids;
  for (NSNumber *number in numbers) {
    if (![number isKindOfClass:[NSNumber class]]) refuse("An id must be a number.");
    ids.push_back(number.longLongValue);
  }
  return ids;
}

}  // namespace

@implementation SdkgenTokenOptions

- (instancetype)init {
  self = [super init];
  if (self != nil) _addSpecialTokens = YES;
  return self;
}

@end

@implementation SdkgenTokens

- (instancetype)initWithBatch:(const TokenBatch &)batch {
  self = [super init];
  if (self == nil) return nil;
  const Shape shape{static_cast<std::int64_t>(batch.rows), static_cast<std::int64_t>(batch.length)};
  _ids = tensor_of(ElementType::kInt64, shape, batch.ids);
  _attentionMask = tensor_of(ElementType::kInt64, shape, batch.mask);
  _typeIds = tensor_of(ElementType::kInt64, shape, batch.type_ids);
  return self;
}

- (NSArray<NSNumber *> *)shape {
  return _ids.shape;
}

- (NSArray<NSNumber *> *)idsInRow:(NSInteger)row error:(NSError **)error {
  return guarded(error, [&] {
    const Shape &shape = _ids.core->shape();
    if (row < 0 || row >= shape[0]) {
      refuse("There is no row " + std::to_string(row) + " in tokens of the shape " +
             format_shape(shape) + ".");
    }
    const auto *ids = reinterpret_cast<const std::int64_t *>(_ids.core->bytes());
    const auto *mask = reinterpret_cast<const std::int64_t *>(_attentionMask.core->bytes());
    NSMutableArray<NSNumber *> *numbers = [NSMutableArray array];
    for (std::int64_t i = row * shape[1]; i < (row + 1) * shape[1]; ++i) {
      if (mask[i] != 0) [numbers addObject:@(ids[i])];
    }
    return numbers;
  });
}

@end

@implementation SdkgenTokenizer {
  std::shared_ptr<const TextTask> _task;
}

- (instancetype)initWithTask:(std::shared_ptr<const TextTask>)task {
  self = [super init];
  if (self != nil) _task = std::move(task);
  return self;
}

- (NSInteger)size {
  return static_cast<NSInteger>(_task->tokenizer().size());
}

- (NSInteger)maxTokens {
  return static_cast<NSInteger>(_task->max_tokens());
}

- (SdkgenTokens *)tokensOf:(const std::vector<Text> &)rows options:(SdkgenTokenOptions *)options {
  return [[SdkgenTokens alloc] initWithBatch:_task->encode(rows, core_options(options))];
}

- (SdkgenTokens *)encodeText:(NSString *)text error:(NSError **)error {
  return [self encodeText:text options:nil error:error];
}

- (SdkgenTokens *)encodeText:(NSString *)text
                     options:(SdkgenTokenOptions *)options
                       error:(NSError **)error {
  return guarded(error, [&] {
    const std::vector<Text> rows{{text_of(text), std::nullopt}};
    return [self tokensOf:rows options:options];
  });
}

- (SdkgenTokens *)encodeText:(NSString *)text
                        pair:(NSString *)pair
                     options:(SdkgenTokenOptions *)options
                       error:(NSError **)error {
  return guarded(error, [&] {
    const std::vector<Text> rows{{text_of(text), text_of(pair)}};
    return [self tokensOf:rows options:options];
  });
}

- (SdkgenTokens *)encodeTexts:(NSArray<NSString *> *)texts
                      options:(SdkgenTokenOptions *)options
                        error:(NSError **)error {
  return guarded(error, [&] { return [self tokensOf:without_pairs(texts) options:options]; });
}

- (SdkgenTokens *)encodeTexts:(NSArray<NSString *> *)texts
                        pairs:(NSArray<NSString *> *)pairs
                      options:(SdkgenTokenOptions *)options
                        error:(NSError **)error {
  return guarded(error, [&] { return [self tokensOf:with_pairs(texts, pairs) options:options]; });
}

- (NSString *)decodeIds:(NSArray<NSNumber *> *)ids error:(NSError **)error {
  return [self decodeIds:ids skipSpecialTokens:YES error:error];
}

- (NSString *)decodeIds:(NSArray<NSNumber *> *)ids
      skipSpecialTokens:(BOOL)skipSpecialTokens
                  error:(NSError **)error {
  return guarded(
      error, [&] { return string_of(_task->tokenizer().decode(ids_of(ids), skipSpecialTokens)); });
}

- (NSNumber *)idOfToken:(NSString *)token {
  return guarded(nullptr, [&]() -> NSNumber * {
    const auto found = _task->tokenizer().id_of(text_of(token));
    return found ? @(*found) : nil;
  });
}

- (NSString *)tokenOfId:(int64_t)tokenId {
  return guarded(nullptr, [&]() -> NSString * {
    const auto found = _task->tokenizer().token_of(tokenId);
    return found ? string_of(*found) : nil;
  });
}

@end
