package sdkgen.runtime;

import java.util.Arrays;
import java.util.List;

/** A model's picture inputs, and the calls of its image task. */
final class PictureCalls extends TaskCalls {
  PictureCalls(Model model, String description) {
    super(model, PictureNative.open(model, description));
  }

  @Override
  long share() {
    return PictureNative.share(this);
  }

  /** The model's signature, checked when it was loaded, vouches for the type. */
  @SuppressWarnings("unchecked")
  <T extends Tensor> PreparedPicture<T> prepare(int input, Picture picture) {
    ModelException.notNull(picture, "picture");
    double[] placement = new double[6];
    long tensor = PictureNative.prepare(this, input, picture, placement);
    return new PreparedPicture<>((T) Value.adopt(tensor, Native.tag(tensor)), placement);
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
}
