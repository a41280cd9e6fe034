package sdkgen.tests;

import sdkgen.verified.*;

/** Greedy decoding. Each step's cache goes back into the model without a copy. */
final class DecodingLoop {
  private DecodingLoop() {}

  /** The tokens that follow {@code prompt}. */
  static long[] generate(Decoder decoder, long[] prompt, int count) {
    long[] tokens = new long[count];
    Decoder.Inputs inputs = new Decoder.Inputs();
    Decoder.Outputs previous = null;
    // The first step has no past: [batch, 0, width].
    try (Float32Tensor empty = Float32Tensor.allocate(1, 0, 1)) {
      for (int step = 0; step < count; step++) {
        for (int layer = 0; layer < Decoder.PAST_KEY_VALUES_KEY_INPUT_COUNT; layer++) {
          inputs.pastKeyValuesKey(layer, step == 0 ? empty : previous.presentKey(layer));
          inputs.pastKeyValuesValue(layer, step == 0 ? empty : previous.presentValue(layer));
        }
        long[] ids = step == 0 ? prompt : new long[] {tokens[step - 1]};
        try (Int64Tensor inputIds = Int64Tensor.of(ids, 1, ids.length)) {
          Decoder.Outputs next = decoder.run(inputs.inputIds(inputIds));
          close(previous);
          previous = next;
        }
        tokens[step] = largest(previous.logits().toArray());
      }
    } finally {
      close(previous);
    }
    return tokens;
  }

  private static void close(Decoder.Outputs outputs) {
    if (outputs != null) {
      outputs.close();
    }
  }

  private static int largest(float[] logits) {
    int best = 0;
    for (int i = 1; i < logits.length; i++) {
      best = logits[i] > logits[best] ? i : best;
    }
    return best;
  }
}
