// Tests of the text API. Each function at the left margin that returns void is one.

#import "TaskSupport.h"

#include <fcntl.h>
#include <thread>

namespace {

using Ids = std::vector<int64_t>;

auto ids_of(VerifiedInt64Tensor *tensor) { return elements_of<int64_t>(tensor); }

auto tokenizer_of_embedder() {
  return [load<VerifiedEmbedder>(@"embedder") tokenizerWithError:nullptr];
}

// The mean of the rows that the model gives for these tokens, at a length of 1.
bool is_embedding_of(VerifiedFloat32Tensor *found, const Ids &ids) {
  NSData *file = [NSData dataWithContentsOfFile:@"embeddings.bin"];
  const auto *rows = static_cast<const float *>(file.bytes);
  double sums[4] = {};
  for (const int64_t token : ids) {
    for (int i = 0; i < 4; ++i) sums[i] += rows[(token * 4) + i];
  }
  const double length = std::hypot(std::hypot(sums[0], sums[1]), std::hypot(sums[2], sums[3]));
  const std::vector<float> values = values_of(found);
  return [found.shape isEqual:@[ @4 ]] &&
         std::equal(values.begin(), values.end(), sums,
                    [&](float value, double sum) { return near(value, sum / length); });
}

void embedding() {
  VerifiedEmbedder *model = load<VerifiedEmbedder>(@"embedder");
  CHECK(is_embedding_of([model embedText : @"A good film" error : nullptr], { 2, 4, 5, 7, 3 }));
  CHECK(is_embedding_of([model embedText : @"" error : nullptr], { 2, 3 }));

  NSArray *vectors = [model embedTexts:@[ @"Hello world!", @"films" ] error:nullptr];
  CHECK(vectors.count == 2 && is_embedding_of(vectors.firstObject, {2, 10, 11, 12, 3}));
  CHECK(is_embedding_of(vectors.lastObject, {2, 7, 8, 3}));
  CHECK([[model embedTexts:@[] error:nullptr] isEqual:@[]]);

  NSString *missing = nil;
  NSArray *mixed = @[ @"a", @1 ];
  FAILS(InvalidArgument, @"text is nil", [model embedText:missing error:&error]);
  FAILS(InvalidArgument, @"string was expected", [model embedTexts:mixed error:&error]);
  FAILS(Cancelled, @"Cancelled", [model embedText:@"a" options:cancelled() error:&error]);
  FAILS(Cancelled, @"Cancelled", [model embedTexts:@[ @"a" ] options:cancelled() error:&error]);
}

void text_labels() {
  VerifiedSentiment *model = load<VerifiedSentiment>(@"sentiment");
  NSArray<VerifiedLabel *> *labels = [model classifyText:@"A good film" error:nullptr];
  CHECK([names_of(labels) isEqual:@"positive negative"]);
  CHECK(labels.firstObject.index == 1 && near(labels.firstObject.score, 1 / (1 + std::exp(-2))));
  CHECK([labels.firstObject.description isEqual:@"positive (0.881)"]);
  CHECK([labels isEqual:[model classifyText:@"good" error:nullptr]]);
  CHECK(![labels isEqual:[model classifyText:@"good good" error:nullptr]]);

  labels = [model classifyText:@"good" pair:@"bad bad" error:nullptr];
  CHECK([names_of(labels) isEqual:@"negative positive"]);
  labels = [model classifyText:@"good" pair:@"bad bad" count:1 options:nil error:nullptr];
  CHECK([names_of(labels) isEqual:@"negative"]);
  FAILS(InvalidArgument, @"count", [model classifyText:@"a" count:-1 options:nil error:&error]);
  FAILS(Cancelled, @"Cancel", [model classifyText:@"a" count:1 options:cancelled() error:&error]);
}

void text_in_the_background() {
  VerifiedEmbedder *embedder = load<VerifiedEmbedder>(@"embedder");
  NSMutableString *text = [NSMutableString stringWithString:@"good"];
  NSArray *vectors = await(nullptr, [&](auto done) {
    [embedder embedTexts:@[ text ] completion:done];
    [text setString:@"bad"];
  });
  CHECK(is_embedding_of(vectors.firstObject, {2, 5, 3}));
  id vector = await(nullptr, [&](auto done) { [embedder embedText:text completion:done]; });
  CHECK(is_embedding_of(vector, {2, 6, 3}));
  FAILS(Cancelled, @"Cancelled", await(&error, [&](auto done) {
          [embedder embedText:text options:cancelled() completion:done];
        }));

  VerifiedSentiment *sentiment = await(nullptr, [&](auto done) {
    [VerifiedSentiment loadFromSource:source(@"sentiment") options:nil completion:done];
  });
  NSArray *labels = await(nullptr, [&](auto done) {
    [sentiment classifyText:text completion:done];
    [sentiment close];
  });
  CHECK([names_of(labels) isEqual:@"negative positive"]);
  FAILS(Closed, @"closed",
        await(&error, [&](auto done) { [sentiment classifyText:text completion:done]; }));
}

void encoding() {
  VerifiedTokenizer *tokenizer = tokenizer_of_embedder();
  CHECK(tokenizer.size == 16 && tokenizer.maxTokens == 16);
  VerifiedTokens *tokens = [tokenizer encodeText:@"good films"
                                            pair:@"bad"
                                         options:nil
                                           error:nullptr];
  CHECK(ids_of(tokens.ids) == Ids{2, 5, 7, 8, 3, 6, 3});
  CHECK(ids_of(tokens.typeIds) == Ids{0, 0, 0, 0, 0, 1, 1});

  tokens = [tokenizer encodeTexts:@[ @"a", @"hello world" ] options:nil error:nullptr];
  CHECK([tokens.shape isEqual:@[ @2, @4 ]] && ids_of(tokens.ids) == Ids{2, 4, 3, 0, 2, 10, 11, 3});
  CHECK(ids_of(tokens.attentionMask) == Ids{1, 1, 1, 0, 1, 1, 1, 1});
  CHECK([[tokens idsInRow:0 error:nullptr] isEqual:@[ @2, @4, @3 ]]);
  CHECK([[tokens idsInRow:1 error:nullptr] isEqual:@[ @2, @10, @11, @3 ]]);
  FAILS(InvalidArgument, @"no row 2", [tokens idsInRow:2 error:&error]);
  FAILS(InvalidArgument, @"no row -1", [tokens idsInRow:-1 error:&error]);
  VerifiedEmbedderOutputs *outputs =
      [load<VerifiedEmbedder>(@"embedder") runWithInputIds:tokens.ids
                                             attentionMask:tokens.attentionMask
                                              tokenTypeIds:tokens.typeIds
                                                     error:nullptr];
  CHECK([outputs.lastHiddenState.shape isEqual:@[ @2, @4, @4 ]]);

  tokens = [tokenizer encodeTexts:@[ @"a" ] pairs:@[ @"bad" ] options:nil error:nullptr];
  CHECK(ids_of(tokens.ids) == Ids{2, 4, 3, 6, 3});
  FAILS(InvalidArgument, @"1 texts and 0 pairs",
        [tokenizer encodeTexts:@[ @"a" ] pairs:@[] options:nil error:&error]);
  CHECK([[tokenizer encodeTexts:@[] options:nil error:nullptr].shape isEqual:@[ @0, @0 ]]);
}

void token_options() {
  VerifiedTokenizer *tokenizer = tokenizer_of_embedder();
  NSString *twenty = [@"" stringByPaddingToLength:40 withString:@"a " startingAtIndex:0];
  VerifiedTokenOptions *options = [[VerifiedTokenOptions alloc] init];
  const auto encode = [&] {
    return ids_of([tokenizer encodeText:twenty options:options error:nullptr].ids);
  };
  CHECK(encode().size() == 16 && encode().back() == 3);
  options.maxTokens = @0;
  CHECK(encode().size() == 22);
  options.maxTokens = @3;
  options.addSpecialTokens = NO;
  options.padTo = 5;
  CHECK(encode() == Ids{4, 4, 4, 0, 0});
  options.padTo = -1;
  FAILS(InvalidArgument, @"padTo is -1", [tokenizer encodeText:@"a" options:options error:&error]);
}

void decoding_and_unicode() {
  VerifiedTokenizer *tokenizer = tokenizer_of_embedder();
  NSArray *ids = @[ @2, @7, @8, @99, @13, @3 ];
  CHECK([[tokenizer decodeIds:ids error:nullptr] isEqual:@"films 😀"]);
  CHECK([[tokenizer decodeIds:ids skipSpecialTokens:NO
                        error:nullptr] isEqual:@"[CLS] films 😀 [SEP]"]);
  ids = @[ @"7" ];
  FAILS(InvalidArgument, @"must be a number", [tokenizer decodeIds:ids error:&error]);
  CHECK([[tokenizer idOfToken:@"😀"] isEqual:@13] && [tokenizer idOfToken:@"b"] == nil);
  CHECK([[tokenizer tokenOfId:14] isEqual:@"日"] && [tokenizer tokenOfId:-1] == nil);

  // BERT's normaliser drops NUL and U+FFFD, and what follows them must still arrive.
  const unichar units[] = {'a', ' ', 0, ' ', 0xD83D, 0xDE00, ' ', 0x65E5, 0x672C};
  NSString *text = [NSString stringWithCharacters:units length:std::size(units)];
  CHECK(ids_of([tokenizer encodeText:text error:nullptr].ids) == Ids{2, 4, 13, 14, 15, 3});
  text = [text substringToIndex:5];
  CHECK([text characterAtIndex:4] == 0xD83D);
  CHECK(ids_of([tokenizer encodeText:text error:nullptr].ids) == Ids{2, 4, 3});
}

auto embedder_from(VerifiedModelSource *from, NSError **error = nullptr) {
  return [[VerifiedEmbedder alloc] initWithSource:from options:with_cache(@"cache") error:error];
}

auto data_of(NSString *path) {
  return [VerifiedModelSource data:[NSData dataWithContentsOfFile:path]];
}

void the_table_loads_from_every_source() {
  NSString *table = @"embedder.onnx.tokenizer";
  const int descriptor = ::open(table.UTF8String, O_RDONLY);
  VerifiedModelSource *bytes = data_of(@"embedder.onnx");
  NSBundle *bundle = [NSBundle bundleWithPath:file(@"Models.bundle").path];
  NSArray *sources = @[
    source(@"embedder"),
    [VerifiedModelSource url:file(@"embedder.onnx")],
    [VerifiedModelSource resource:@"embedder.onnx" inBundle:bundle],
    [VerifiedModelManifest verify:file(@"packed/embedder.manifest.json")
                     cancellation:nil
                            error:nullptr],
    [bytes withTokenizer:data_of(table)],
    [[bytes withTokenizer:[VerifiedModelSource path:table]] withKey:@"1"],
    [bytes withTokenizer:[VerifiedModelSource url:file(table)]],
    [bytes withTokenizer:[VerifiedModelSource resource:table inBundle:bundle]],
    [bytes withTokenizer:[VerifiedModelSource descriptor:descriptor offset:0 length:-1]],
    // It comes before the damaged table that lies beside this model.
    [source(@"damaged/renamed") withTokenizer:data_of(table)],
  ];
  for (VerifiedModelSource *each in sources) {
    NSError *error = nil;
    VerifiedEmbedder *model = embedder_from(each, &error);
    if (model == nil) NSLog(@"%@", error);
    CHECK(is_embedding_of([model embedText : @"good" error : nullptr], { 2, 5, 3 }));
  }
}

void a_missing_or_damaged_table_fails_the_load() {
  VerifiedModelSource *bytes = data_of(@"embedder.onnx");
  FAILS(TokenizerMissing, @"withTokenizer", embedder_from(bytes, &error));
  FAILS(TokenizerMissing, @"nowhere",
        embedder_from([bytes withTokenizer:source(@"nowhere")], &error));
  FAILS(TokenizerDamaged, @"renamed.onnx.tokenizer",
        embedder_from(source(@"damaged/renamed"), &error));
  FAILS(TokenizerDamaged, @"renamed.onnx.tokenizer", await(&error, [&](auto done) {
          [VerifiedEmbedder loadFromSource:source(@"damaged/renamed") options:nil completion:done];
        }));
}

void a_tokenizer_outlives_its_model_and_its_data() {
  VerifiedTokenizer *tokenizer = nil;
  @autoreleasepool {
    VerifiedEmbedder *model = embedder_from(
        [data_of(@"embedder.onnx") withTokenizer:data_of(@"embedder.onnx.tokenizer")]);
    tokenizer = [model tokenizerWithError:nullptr];
    [model close];
    [model close];
    FAILS(Closed, @"closed", [model tokenizerWithError:&error]);
    FAILS(Closed, @"closed", [model embedText:@"a" error:&error]);
    FAILS(Closed, @"closed", [model metadataWithError:&error]);
  }
  CHECK(ids_of([tokenizer encodeText:@"bad" error:nullptr].ids) == Ids{2, 6, 3});
}

void closing_among_text_calls() {
  for (int round = 0; round < 10; ++round) {
    VerifiedEmbedder *model = load<VerifiedEmbedder>(@"embedder");
    CHECK(is_embedding_of([model embedText : @"good" error : nullptr], { 2, 5, 3 }));
    std::atomic<int> calls{0};
    const auto call_until_closed = [&] {
      @autoreleasepool {
        NSError *error = nil;
        while (VerifiedFloat32Tensor *vector = [model embedText:@"good" error:&error]) {
          CHECK(vector.count == 4);
          ++calls;
        }
        CHECK(error.code == VerifiedErrorCodeClosed);
      }
    };
    std::thread threads[] = {std::thread(call_until_closed), std::thread(call_until_closed)};
    wait_until([&] { return calls > 4; });
    [model close];
    for (std::thread &thread : threads) thread.join();
  }
}

void metadata() {
  NSDictionary *wanted =
      @{@"names" : @"{0: 'cat', 1: 'café ☕'}", @"stride" : @"32", @"empty" : @""};
  CHECK([[load<VerifiedDetector>(@"detector") metadataWithError:nullptr] isEqual:wanted]);
  CHECK([[load<VerifiedColours>(@"colours") metadataWithError:nullptr] isEqual:@{}]);
}

}  // namespace
