import java.io.FileInputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import sdkgen.verified.*;

/**
 * Takes a cache folder, a weights mode, a model's path and a way to treat it. Prints the mode in use,
 * the bytes written, the first output and the notes, or else the error.
 */
public final class LoadLayers {
  private LoadLayers() {}

  public static void main(String[] arguments) throws Exception {
    LoadOptions options = new LoadOptions().cacheFolder(Paths.get(arguments[0]).toFile());
    options.weights(WeightsMode.valueOf(arguments[1]));
    String path = arguments[2];
    String way = arguments[3];
    ModelSource source = ModelSource.path(path);
    if (way.endsWith("stream")) {
      source = ModelSource.stream(new FileInputStream(path)).withKey(way.equals("stream") ? "" : "v1");
    }
    if (way.equals("in step")) {
      options.onProgress((stage, done, total) -> awaitTurn());
    }
    try (Layers model = Layers.load(source, options)) {
      if (way.equals("overwrite") || way.equals("truncate")) {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
          file.write(Files.readAllBytes(Paths.get("OtherLayers.onnx")));
          file.setLength(way.equals("truncate") ? 0 : file.length());
        }
      }
      float[] ones = new float[256];
      Arrays.fill(ones, 1);
      float first = model.run(Float32Tensor.of(ones, 1, 256)).y().get(0);
      LoadReport report = model.loadReport();
      long written = report.getCacheWrittenBytes();
      System.out.println("result " + report.getWeights() + " " + written + " " + first + " " + report.getNotes());
    } catch (ModelException failure) {
      System.out.println("result " + failure.getCode() + " 0 nan " + failure.getMessage());
    }
  }

  private static void awaitTurn() {
    System.out.println("waiting");
    try {
      System.in.read();
    } catch (java.io.IOException failure) {
      throw new java.io.UncheckedIOException(failure);
    }
  }
}
