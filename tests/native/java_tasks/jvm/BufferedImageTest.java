package sdkgen.tests;

import static java.awt.image.BufferedImage.*;
import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.awt.image.BufferedImage;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import org.junit.Test;
import sdkgen.verified.*;

/** What only the jvm target has. */
public final class BufferedImageTest {
  /** Part of a larger image, so that its rows start at an offset and have padding. */
  private static BufferedImage imageOf(int[] colours, int type) {
    BufferedImage image = new BufferedImage(13, 12, type).getSubimage(3, 2, SIDE, SIDE);
    image.setRGB(0, 0, SIDE, SIDE, colours, 0, SIDE);
    return image;
  }

  /** It calls {@code action} from inside the native call that reads it. */
  private static BufferedImage redImageThatCalls(Runnable action) {
    return new BufferedImage(SIDE, SIDE, TYPE_INT_BGR) {
      @Override
      public int[] getRGB(int x, int y, int width, int height, int[] into, int offset, int stride) {
        action.run();
        return plain(0xFFFF0000);
      }
    };
  }

  @Test
  public void everyTypeInColourGivesWhatGetRgbDoes() {
    int[] translucent = pattern();
    Arrays.setAll(translucent, i -> translucent[i] & 0xFFFFFF | 4 * i << 24);
    for (int type = TYPE_INT_RGB; type <= TYPE_BYTE_INDEXED; type++) {
      if (type != TYPE_BYTE_GRAY && type != TYPE_USHORT_GRAY) {
        BufferedImage image = imageOf(translucent, type);
        int[] expected = seen(pictureOf(image.getRGB(0, 0, SIDE, SIDE, null, 0, SIDE), SIDE));
        assertColours("type " + type, expected, seen(Picture.of(image)), 1);
      }
    }
  }

  @Test
  public void greyLevelsAreNotBrightened() {
    BufferedImage bytes = imageOf(plain(0), TYPE_BYTE_GRAY);
    BufferedImage shorts = imageOf(plain(0), TYPE_USHORT_GRAY);
    int[] expected = new int[SIDE * SIDE];
    for (int i = 0; i < expected.length; i++) {
      bytes.getRaster().setSample(i % SIDE, i / SIDE, 0, 4 * i);
      shorts.getRaster().setSample(i % SIDE, i / SIDE, 0, 4 * i * 257);
      expected[i] = colour(4 * i, 4 * i, 4 * i);
    }

    assertArrayEquals(expected, seen(Picture.of(bytes)));
    assertArrayEquals(expected, seen(Picture.of(shorts)));
  }

  @Test
  public void anImageIsClassifiedDirectly() throws Exception {
    BufferedImage blue = imageOf(plain(0xFF0000FF), TYPE_INT_RGB);
    try (Colours model = Colours.load(source("colours"))) {
      assertEquals("blue", model.classify(blue).get(0).getName());
      assertEquals(model.classify(blue, 1), model.classifyAsync(blue, 1).get());
      invalid("'image' is null", () -> model.classify((BufferedImage) null));
    }
  }

  @Test
  public void whatAnImageThrowsReachesTheCaller() {
    RuntimeException own = new IllegalStateException();
    BufferedImage image = redImageThatCalls(() -> { throw own; });
    try (Colours model = Colours.load(source("colours"))) {
      assertSame(own, assertThrows(RuntimeException.class, () -> model.classify(image)));
    }
  }

  @Test
  public void closeWaitsForACallThatIsReadingItsPicture() throws Exception {
    checkThatCloseWaitsFor((model, image) -> CompletableFuture.supplyAsync(() -> model.classify(image)));
  }

  @Test
  public void closeWaitsForACallThatHasStartedOnTheAppsExecutor() throws Exception {
    RunOptions own = new RunOptions().executor(work -> new Thread(work).start());

    checkThatCloseWaitsFor((model, image) -> model.classifyAsync(image, own));
  }

  private static void checkThatCloseWaitsFor(BiFunction<Colours, BufferedImage, CompletableFuture<List<Label>>> call) throws Exception {
    Colours model = Colours.load(source("colours"));
    Semaphore reading = new Semaphore(0);
    Semaphore goOn = new Semaphore(0);
    BufferedImage image = redImageThatCalls(() -> { reading.release(); goOn.acquireUninterruptibly(); goOn.release(); });
    CompletableFuture<List<Label>> labels = call.apply(model, image);
    reading.acquire();
    Thread closer = new Thread(model::close);

    closer.start();
    closer.join(100);
    boolean hasWaited = closer.isAlive();
    goOn.release();
    closer.join();

    assertTrue(hasWaited);
    assertEquals("red", labels.get().get(0).getName());
  }

  @Test
  public void aFormatThatImageIoLacksIsNamed() {
    fails(ErrorCode.NOT_A_PICTURE, "ImageIO plugin", () -> Picture.decode(new File("pictures/turned_6.webp")));
  }

  @Test
  public void damagedHeadersGiveAPictureOrItsError() throws Exception {
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 400; round++) {
      byte[] bytes = bytesOf(round % 2 == 0 ? "pictures/turned_6.jpg" : "pictures/turned_6.png");
      // From after the sizes of a PNG, which would only make a test slow.
      bytes[24 + random.nextInt(70)] = (byte) random.nextInt();
      try {
        seen(Picture.decode(bytes));
      } catch (ModelException failure) {
        assertEquals(failure.getMessage(), ErrorCode.NOT_A_PICTURE, failure.getCode());
        refused++;
      }
    }
    assertTrue(refused > 0 && refused < 400);
  }
}
