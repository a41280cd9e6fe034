package sdkgen.runner;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import sdkgen.runtime.ModelSource;

/** Presents a job's files as the kind of source that it names. */
class Sources {
  /** Keeps descriptors from being closed by the garbage collector. */
  private final List<FileInputStream> open = new ArrayList<>();

  final ModelSource of(Job job) throws IOException {
    String kind = job.get("source");
    File folder = job.getFile("folder");
    ModelSource source = of(kind, folder, job.get("file"));
    if (!findsWeightsItself(kind)) {
      for (String name : job.getAll("weight_file")) {
        source = source.withWeights(name, of(kind, folder, name));
      }
      for (String name : job.getAll("tokenizer_file")) {
        source = TaskDrivers.withTable(source, of(kind, folder, name));
      }
    }
    return source;
  }

  boolean findsWeightsItself(String kind) {
    return kind.equals("path") || kind.equals("file-uri");
  }

  ModelSource of(String kind, File folder, String name) throws IOException {
    File file = new File(folder, name).getAbsoluteFile();
    switch (kind) {
      case "path":
        return ModelSource.file(file);
      case "file-uri":
        return ModelSource.path("file://" + file.toURI().getRawPath());
      case "descriptor":
        return ModelSource.descriptor(open(file).getFD());
      case "pipe":
        return ModelSource.stream(
            new ProcessBuilder("cat", file.getPath()).start().getInputStream());
      case "buffer":
        return ModelSource.buffer(
            open(file).getChannel().map(FileChannel.MapMode.READ_ONLY, 0, file.length()));
      case "byte-array":
        byte[] bytes = new byte[(int) Math.min(file.length(), Integer.MAX_VALUE)];
        new DataInputStream(open(file)).readFully(bytes);
        return ModelSource.buffer(ByteBuffer.wrap(bytes));
      default:
        throw new IllegalArgumentException("This runner has no source " + kind);
    }
  }

  private FileInputStream open(File file) throws IOException {
    open.add(new FileInputStream(file));
    return open.get(open.size() - 1);
  }
}
