package sdkgen.runner;

import java.util.List;
import sdkgen.runtime.Float32Tensor;
import sdkgen.runtime.Int64Tensor;
import sdkgen.runtime.Label;
import sdkgen.runtime.StringTensor;
import sdkgen.runtime.Value;

/** The answers of sdkgen/harness/protocol/calls.py that text and pictures share. */
final class Answers {
  private Answers() {}

  static Value[] floats(float[]... vectors) {
    Value[] values = new Value[vectors.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Float32Tensor.of(vectors[i], vectors[i].length);
    }
    return values;
  }

  static Value[] labels(List<Label> labels) {
    int count = labels.size();
    long[] indices = new long[count];
    String[] names = new String[count];
    float[] scores = new float[count];
    for (int i = 0; i < count; i++) {
      indices[i] = labels.get(i).getIndex();
      names[i] = labels.get(i).getName();
      scores[i] = labels.get(i).getScore();
    }
    return new Value[] {
      Int64Tensor.of(indices, count), StringTensor.of(names, count), Float32Tensor.of(scores, count)
    };
  }
}
