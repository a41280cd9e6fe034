package sdkgen.runner;

import sdkgen.runtime.Int64Tensor;
import sdkgen.runtime.TokenOptions;
import sdkgen.runtime.Tokenizer;
import sdkgen.runtime.Tokens;
import sdkgen.runtime.Value;

/** The tokenizer's answers of sdkgen/harness/protocol/calls.py. */
final class TextAnswers {
  private TextAnswers() {}

  static Value[] tokens(Tokenizer tokenizer, Call call) {
    Tokens tokens = encode(tokenizer, call, new TokenOptions().padTo(call.number));
    return new Value[] {
      Int64Tensor.of(tokens.getIds(), tokens.getShape()),
      Int64Tensor.of(tokens.getAttentionMask(), tokens.getShape()),
      Int64Tensor.of(tokens.getTypeIds(), tokens.getShape())
    };
  }

  private static Tokens encode(Tokenizer tokenizer, Call call, TokenOptions options) {
    switch (call.method) {
      case "encode-batch":
        return tokenizer.encode(call.words, options);
      case "encode-pair":
        return tokenizer.encode(call.words.get(0), call.words.get(1), options);
      default:
        return tokenizer.encode(call.words.get(0), options);
    }
  }
}
