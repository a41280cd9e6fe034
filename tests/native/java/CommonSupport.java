package sdkgen.tests;

import static org.junit.Assert.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.junit.function.ThrowingRunnable;
import sdkgen.verified.*;

/** What the tests of every SDK use. Each Support extends it. */
class CommonSupport {
  static ModelSource source(String name) {
    return ModelSource.path(name + ".onnx");
  }

  static ModelException fails(ErrorCode code, String part, ThrowingRunnable action) {
    ModelException failure = assertThrows(ModelException.class, action);
    assertEquals(failure.getMessage(), code, failure.getCode());
    assertTrue(failure.getMessage(), failure.getMessage().contains(part));
    return failure;
  }

  static void invalid(String part, ThrowingRunnable action) {
    fails(ErrorCode.INVALID_ARGUMENT, part, action);
  }

  static byte[] bytesOf(String file) throws IOException {
    return Files.readAllBytes(Paths.get(file));
  }
}
