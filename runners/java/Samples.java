package sdkgen.runner;

import java.io.File;
import java.io.IOException;
import java.util.List;
import sdkgen.runtime.Value;

/** A job's inputs, in turn and round again. Only one sample is in memory at a time. */
final class Samples implements AutoCloseable {
  private final List<File> files;
  private Value[] values;
  private int index;
  private boolean isUsed;

  Samples(List<File> files) throws IOException {
    this.files = files;
    values = ValueFile.read(files.get(0));
  }

  Value[] next() throws IOException {
    if (isUsed) {
      close();
      index = (index + 1) % files.size();
      values = ValueFile.read(files.get(index));
    }
    isUsed = true;
    return values;
  }

  @Override
  public void close() {
    for (Value value : values) {
      if (value != null) {
        value.close();
      }
    }
  }
}
