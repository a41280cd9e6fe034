package sdkgen.runtime;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The inputs and outputs that a model's class was generated for, as names and declarations. */
final class Signature {
  final String modelName;
  final List<String> inputs = new ArrayList<>();
  final List<String> outputs = new ArrayList<>();

  /** The name of the file that is opened with the model. Null if the model takes no text. */
  String tokenizerTable;

  Signature(String modelName) {
    this.modelName = modelName;
  }

  void input(String name, String declaration) {
    Collections.addAll(inputs, name, declaration);
  }

  void output(String name, String declaration) {
    Collections.addAll(outputs, name, declaration);
  }

  int outputCount() {
    return outputs.size() / 2;
  }

  /** The position of a group's member among all inputs or outputs. */
  static int member(int first, int count, int index) {
    if (index < 0 || index >= count) {
      throw ModelException.invalid("The index " + index + " is not in 0.." + (count - 1) + ".");
    }
    return first + index;
  }
}
