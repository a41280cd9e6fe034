package sdkgen.runtime;

import java.util.Arrays;
import java.util.List;

/** A model's tokenizer, and the calls of its text task. */
final class TextCalls extends TaskCalls {
  final Tokenizer tokenizer = new Tokenizer(this);

  TextCalls(Model model, String description) {
    super(model, TextNative.open(model, description));
  }

  @Override
  long share() {
    return TextNative.share(this);
  }

  static Call<float[]> embedding(String text) {
    String[] texts = {ModelException.notNull(text, "text")};
    return (task, reservation, settings, cancellation) ->
        TextNative.embed(task, reservation, texts, settings, cancellation)[0];
  }

  static Call<List<float[]>> embeddings(List<String> batch) {
    String[] texts = arrayOf(batch, "batch");
    return (task, reservation, settings, cancellation) ->
        Arrays.asList(TextNative.embed(task, reservation, texts, settings, cancellation));
  }

  /** {@code pair} may be null. */
  static Call<List<Label>> labels(String text, String pair, int count) {
    ModelException.notNull(text, "text");
    return (task, reservation, settings, cancellation) ->
        Arrays.asList(
            TextNative.classify(task, reservation, text, pair, count, settings, cancellation));
  }

  static String[] arrayOf(List<String> texts, String name) {
    String[] array = ModelException.notNull(texts, name).toArray(new String[0]);
    int missing = Arrays.asList(array).indexOf(null);
    if (missing >= 0) {
      throw ModelException.invalid("The argument '" + name + "' holds null at " + missing + ".");
    }
    return array;
  }
}
