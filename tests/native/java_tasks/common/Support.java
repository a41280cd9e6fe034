package sdkgen.tests;

import static org.junit.Assert.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import sdkgen.verified.*;

/** For the models of tests/rigs/models/with_tasks.py. Colours are ARGB. */
final class Support extends CommonSupport {
  /** The side of Detector's input. A picture whose longer side is this is not resized. */
  static final int SIDE = 8;

  static final int BARS = 0xFF727272;

  private static Detector detector;

  private Support() {}

  static void failsLater(ErrorCode code, CompletableFuture<?> future) {
    Throwable cause = assertThrows(CompletionException.class, future::join).getCause();
    assertEquals(cause.getMessage(), code, ((ModelException) cause).getCode());
  }

  static ByteBuffer direct(byte[] bytes) {
    return (ByteBuffer) ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
  }

  /** Loads Embedder, and checks that its tokenizer has the vocabulary. */
  static void checkTable(ModelSource source) {
    try (Embedder model = Embedder.load(source)) {
      assertArrayEquals(new long[] {2, 10, 11, 3}, model.tokenizer().encode("hello world").getIds());
    }
  }

  static synchronized Detector detector() {
    if (detector == null) {
      detector = Detector.load(source("detector"));
    }
    return detector;
  }

  /** What Detector is given for a picture. */
  static int[] seen(Picture picture) {
    try (PreparedPicture<UInt8Tensor> input = detector().prepareImage(picture)) {
      return coloursOf(input.getTensor().toBits());
    }
  }

  static int[] coloursOf(byte[] rgb) {
    int[] colours = new int[rgb.length / 3];
    for (int i = 0; i < colours.length; i++) {
      colours[i] = colour(rgb[3 * i] & 255, rgb[3 * i + 1] & 255, rgb[3 * i + 2] & 255);
    }
    return colours;
  }

  static int colour(int red, int green, int blue) {
    return 0xFF000000 | red << 16 | green << 8 | blue;
  }

  /** A square of Detector's size, in which no two pixels are alike. */
  static int[] pattern() {
    int[] colours = new int[SIDE * SIDE];
    for (int i = 0; i < colours.length; i++) {
      colours[i] = colour(i % SIDE * 32, i / SIDE * 32, 255 - 3 * i);
    }
    return colours;
  }

  static int[] plain(int colour) {
    int[] colours = new int[SIDE * SIDE];
    Arrays.fill(colours, colour);
    return colours;
  }

  static Picture pictureOf(int[] colours, int width) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * colours.length);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(colours);
    return Picture.pixels(bytes, width, colours.length / width, PixelFormat.BGRA, 4 * width);
  }

  static void assertColours(String what, int[] expected, int[] actual, int tolerance) {
    assertEquals(what, expected.length, actual.length);
    for (int i = 0; i < expected.length; i++) {
      for (int shift = 0; shift < 24; shift += 8) {
        if (Math.abs((expected[i] >> shift & 255) - (actual[i] >> shift & 255)) > tolerance) {
          fail(String.format("%s: pixel %d is %08X, not %08X", what, i, actual[i], expected[i]));
        }
      }
    }
  }

  /** Beside each file in pictures/ lies what Pillow makes of it for Detector. */
  static void assertDecoded(String name, Picture picture) throws IOException {
    int tolerance = name.endsWith(".jpg") ? 4 : 1;
    assertColours(name, coloursOf(bytesOf("pictures/" + name + ".rgb")), seen(picture), tolerance);
  }
}
