package sdkgen.tests;

import static org.junit.Assert.*;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import sdkgen.verified.*;

final class Support extends CommonSupport {
  private Support() {}

  static void noted(String part, LoadReport report) {
    assertTrue(report.toString(), report.getNotes().toString().contains(part));
  }

  static Float32Tensor pair(float first, float second) {
    return Float32Tensor.of(new float[] {first, second}, 1, 2);
  }

  static ByteBuffer direct(int size) {
    return ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
  }

  static ByteBuffer direct(byte[] bytes) {
    return (ByteBuffer) direct(bytes.length).put(bytes).flip();
  }

  static File newFolder() throws IOException {
    return Files.createTempDirectory(Paths.get(".").toAbsolutePath(), "test").toFile();
  }

  static float[] resultOf(Layers model) {
    float[] ones = new float[256];
    Arrays.fill(ones, 1);
    try (Float32Tensor x = Float32Tensor.of(ones, 1, 256);
        Layers.Outputs outputs = model.run(x)) {
      return outputs.y().toArray();
    }
  }

  /** Loads the model, checks it against the file {@code name}, and closes it. */
  static LoadReport checkedLoad(String name, ModelSource source, LoadOptions options) {
    try (Layers plain = Layers.load(source(name), new LoadOptions().weights(WeightsMode.HEAP));
        Layers model = Layers.load(source, options)) {
      assertArrayEquals(resultOf(plain), resultOf(model), 1e-4f);
      return model.loadReport();
    }
  }

  static LoadReport checkedLoad(ModelSource source, LoadOptions options) {
    return checkedLoad("Layers", source, options);
  }

  static long privateMebibytes() throws IOException {
    for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
      if (line.startsWith("RssAnon")) {
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
      }
    }
    throw new AssertionError("no RssAnon");
  }
}
