// The answers of sdkgen/harness/protocol/calls.py that only text has.

#import "Driver.h"
#import "SdkgenSDK.h"

namespace runner {

inline SdkgenModelSource *with_table(SdkgenModelSource *source, SdkgenModelSource *table) {
  return [source withTokenizer:table];
}

inline Values tokens_answer(SdkgenTokenizer *tokenizer, const Call &call) {
  SdkgenTokenOptions *options = [[SdkgenTokenOptions alloc] init];
  options.padTo = call.number;
  SdkgenTokens *tokens = checked([&](NSError **error) {
    if (call.method == "encode-batch") {
      return [tokenizer encodeTexts:call.words options:options error:error];
    }
    if (call.method == "encode-pair") {
      return [tokenizer encodeText:call.word(0) pair:call.word(1) options:options error:error];
    }
    return [tokenizer encodeText:call.word(0) options:options error:error];
  });
  return {tokens.ids, tokens.attentionMask, tokens.typeIds};
}

inline Values embeddings_answer(NSArray<SdkgenFloat32Tensor *> *embeddings) {
  Values values;
  for (id embedding in embeddings) values.push_back(embedding);
  return values;
}

}  // namespace runner
