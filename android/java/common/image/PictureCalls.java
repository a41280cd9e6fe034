package sdkgen.runtime;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A model's picture inputs, and the calls of its image task. */
final class PictureCalls extends TaskCalls {
  PictureCalls(Model model, String description) {
    super(model, PictureNative.open(model, description));
  }

  @Override
  long share() {
    return PictureNative.share(this);
  }

  <T extends Tensor> PreparedPicture<T> prepare(int input, Picture picture) {
    return prepare(this, input, ModelException.notNull(picture, "picture"), null);
  }

  <T extends Tensor> CompletableFuture<PreparedPicture<T>> prepareAsync(
      int input, Picture picture, RunOptions options) {
    return callAsync(
        options, () -> PictureCalls.<T>preparingLater(input, picture), PreparedPicture::close);
  }

  static Call<List<Label>> labels(Picture picture, int count) {
    ModelException.notNull(picture, "picture");
    return (task, reservation, settings, cancellation) ->
        Arrays.asList(
            PictureNative.classify(task, reservation, picture, count, settings, cancellation));
  }

  /** For a call that is made after its caller has moved on. */
  static Call<List<Label>> labelsLater(Picture picture, int count) {
    return labels(ModelException.notNull(picture, "picture").detached(), count);
  }

  private static <T extends Tensor> Call<PreparedPicture<T>> preparingLater(
      int input, Picture picture) {
    Picture kept = ModelException.notNull(picture, "picture").detached();
    return (task, reservation, settings, cancellation) -> prepare(task, input, kept, cancellation);
  }

  /** The model's signature, checked when it was loaded, vouches for the type. */
  @SuppressWarnings("unchecked")
  private static <T extends Tensor> PreparedPicture<T> prepare(
      NativeResource task, int input, Picture picture, NativeResource cancellation) {
    double[] placement = new double[6];
    long tensor = PictureNative.prepare(task, input, picture, cancellation, placement);
    return new PreparedPicture<>((T) Value.adopt(tensor, Native.tag(tensor)), placement);
  }
}
