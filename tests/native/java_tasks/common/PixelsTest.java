package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.Test;
import sdkgen.verified.*;

public final class PixelsTest {
  /** {@code order} spells a pixel's bytes. Five bytes follow each row but the last. */
  private static byte[] bytesOf(int[] colours, String order) {
    int stride = SIDE * order.length() + 5;
    byte[] bytes = new byte[SIDE * stride - 5];
    for (int i = 0; i < colours.length; i++) {
      for (int at = 0; at < order.length(); at++) {
        int shift = 8 * "BGRA".indexOf(order.charAt(at));
        bytes[i / SIDE * stride + i % SIDE * order.length() + at] = (byte) (colours[i] >> shift);
      }
    }
    return bytes;
  }

  private static Picture pictureOf(int[] colours, String order, PixelFormat format) {
    return Picture.pixels(bytesOf(colours, order), SIDE, SIDE, format, SIDE * order.length() + 5);
  }

  private static ByteBuffer filled(int size, int level) {
    byte[] bytes = new byte[size];
    Arrays.fill(bytes, (byte) level);
    return direct(bytes);
  }

  @Test
  public void eachPackedFormatIsReadAsItsNameSays() {
    assertArrayEquals(pattern(), seen(pictureOf(pattern(), "RGB", PixelFormat.RGB)));
    assertArrayEquals(pattern(), seen(pictureOf(pattern(), "BGR", PixelFormat.BGR)));
    assertArrayEquals(plain(0xFF404040), seen(pictureOf(plain(0x40), "B", PixelFormat.GREY)));
    int[] half = plain(0x80600020);
    assertColours("RGBA", plain(0xAF7F8F), seen(pictureOf(half, "RGBA", PixelFormat.RGBA)), 1);
    assertColours("BGRA", plain(0xAF7F8F), seen(pictureOf(half, "BGRA", PixelFormat.BGRA)), 1);
    assertColours("RGBa", plain(0xDF7F9F), seen(pictureOf(half, "RGBA", PixelFormat.RGBA_PREMULTIPLIED)), 1);
    assertColours("BGRa", plain(0xDF7F9F), seen(pictureOf(half, "BGRA", PixelFormat.BGRA_PREMULTIPLIED)), 1);
  }

  @Test
  public void eachYuvFormatIsReadAsItsNameSays() {
    PixelFormat[] formats = {
      PixelFormat.YUV_601_FULL, PixelFormat.YUV_601_VIDEO, PixelFormat.YUV_709_FULL, PixelFormat.YUV_709_VIDEO
    };
    // Y = 100, U = 98 and V = 178, by the matrices of ITU-R BT.601 and BT.709.
    int[] colours = {colour(170, 75, 47), colour(178, 69, 37), colour(179, 82, 44), colour(187, 78, 34)};
    for (int i = 0; i < formats.length; i++) {
      Picture picture = Picture.yuv(filled(64, 100), filled(16, 98), filled(16, 178), 8, 8, formats[i], 8, 4, 1);
      assertColours(formats[i].name(), plain(colours[i]), seen(picture), 1);
    }
  }

  @Test
  public void everyKindOfBufferIsReadFromItsPositionAndLeftAsItWas() {
    byte[] pixels = bytesOf(pattern(), "RGB");
    byte[] shifted = new byte[3 + pixels.length];
    System.arraycopy(pixels, 0, shifted, 3, pixels.length);
    ByteBuffer heap = ByteBuffer.wrap(shifted);
    for (ByteBuffer buffer : Arrays.asList(heap, heap.asReadOnlyBuffer(), direct(shifted), direct(shifted).asReadOnlyBuffer())) {
      buffer.position(3);
      Picture picture = Picture.pixels(buffer, SIDE, SIDE, PixelFormat.RGB, 29);

      assertArrayEquals(buffer.toString(), pattern(), seen(picture));
      assertArrayEquals(buffer.toString(), pattern(), seen(picture));
      assertEquals(3, buffer.position());
    }
  }

  @Test
  public void nv21InOneArrayEqualsThreeDirectPlanes() {
    byte[] nv21 = new byte[96];
    new Random(1).nextBytes(nv21);
    byte[] u = new byte[16];
    byte[] v = new byte[16];
    for (int i = 0; i < 16; i++) {
      v[i] = nv21[64 + 2 * i];
      u[i] = nv21[65 + 2 * i];
    }
    PixelFormat format = PixelFormat.YUV_601_FULL;

    Picture apart = Picture.yuv(direct(nv21), direct(u), direct(v), 8, 8, format, 8, 4, 1);
    Picture together =
        Picture.yuv(ByteBuffer.wrap(nv21), ByteBuffer.wrap(nv21, 65, 31), ByteBuffer.wrap(nv21, 64, 32), 8, 8, format, 8, 8, 2);

    assertArrayEquals(seen(apart), seen(together));
  }

  @Test
  public void aTallPictureIsReadInManyStrips() {
    byte[] pixels = new byte[3 * 700 * 900];
    for (int row = 0; row < 900; row++) {
      Arrays.fill(pixels, row * 2100, (row + 1) * 2100, (byte) (row / 4));
    }

    assertArrayEquals(
        seen(Picture.pixels(direct(pixels), 700, 900, PixelFormat.RGB, 2100)),
        seen(Picture.pixels(pixels, 700, 900, PixelFormat.RGB, 2100)));
  }

  @Test
  public void turnsAndMirrorsApplyInTheOrderOfTheCalls() {
    Random random = new Random(1);
    int[] expected = pattern();
    Picture picture = Support.pictureOf(expected, SIDE);
    for (int step = 0; step < 24; step++) {
      int quarters = random.nextInt(11) - 5;
      boolean mirrors = step % 3 == 0;
      picture = mirrors ? picture.mirrored() : picture.rotated(90 * quarters);
      for (int turn = 0; turn < (mirrors ? 1 : (quarters + 8) % 4); turn++) {
        int[] before = expected.clone();
        for (int i = 0; i < expected.length; i++) {
          expected[i] = mirrors ? before[i / 8 * 8 + 7 - i % 8] : before[(7 - i % 8) * 8 + i / 8];
        }
      }
      assertArrayEquals("step " + step, expected, seen(picture));
    }
  }

  @Test
  public void aDetectorsCoordinatesMapBack() {
    Picture wide = Picture.pixels(new byte[80 * 40], 80, 40, PixelFormat.GREY, 80);
    Picture tall = wide.rotated(90);

    try (PreparedPicture<UInt8Tensor> input = detector().prepareImage(tall);
        Detector.Outputs outputs = detector().run(input.getTensor())) {
      assertEquals(BARS, coloursOf(outputs.seen().toBits())[1]);
      assertEquals(0xFF000000, coloursOf(outputs.seen().toBits())[2]);
      assertArrayEquals(new int[] {40, 80, 40, 80}, new int[] {input.getPictureWidth(), input.getPictureHeight(), tall.getWidth(), tall.getHeight()});
      assertEquals(10, input.toPictureX(3.0), 1e-9);
      assertEquals(30, input.toPictureY(3f), 1e-5);
    }
    PreparedPicture<UInt8Tensor> closed = detector().prepareImage(wide);
    closed.close();
    assertEquals(30, closed.toPictureX(3f), 1e-5);
    assertEquals(10, closed.toPictureY(3.0), 1e-9);
    fails(ErrorCode.CLOSED, "closed", () -> closed.getTensor().shape());
  }

  @Test
  public void picturesAreClassified() throws Exception {
    Picture picture = Support.pictureOf(plain(0xFF10F080), SIDE);
    try (Colours model = Colours.load(source("colours"));
        PreparedPicture<Float32Tensor> input = model.preparePixelValues(picture)) {
      List<Label> labels = model.classify(picture);

      assertEquals("green blue red", labels.get(0).getName() + " " + labels.get(1).getName() + " " + labels.get(2).getName());
      assertEquals(labels.subList(0, 2), model.classify(picture, 2));
      assertEquals(labels, model.classifyAsync(picture).get());
      assertArrayEquals(new long[] {1, 3, 16, 16}, input.getTensor().shape());
      invalid("'picture' is null", () -> model.classify((Picture) null));
      failsLater(ErrorCode.INVALID_ARGUMENT, model.classifyAsync((Picture) null));
    }
  }

  @Test
  public void pixelsThatDoNotFitAreRefusedAtOnce() {
    ByteBuffer some = filled(64, 0);
    PixelFormat yuv = PixelFormat.YUV_601_FULL;

    invalid("too few", () -> Picture.pixels(new byte[191], 8, 8, PixelFormat.RGB, 24));
    invalid("too few", () -> Picture.pixels(filled(191, 0), 8, 8, PixelFormat.RGB, 24));
    invalid("too few", () -> Picture.pixels(filled(0, 0), 8, 8, PixelFormat.RGB, 24));
    invalid("too few", () -> Picture.pixels(new byte[192], 8, 8, PixelFormat.RGB, Integer.MAX_VALUE));
    invalid("row stride", () -> Picture.pixels(new byte[192], 8, 8, PixelFormat.RGB, 8));
    invalid("-8 by 8", () -> Picture.pixels(new byte[192], -8, 8, PixelFormat.RGB, 24));
    invalid("V plane", () -> Picture.yuv(some, some, filled(15, 0), 8, 8, yuv, 8, 4, 1));
    invalid("Picture.yuv", () -> Picture.pixels(some, 8, 8, yuv, 8));
    invalid("Picture.pixels", () -> Picture.yuv(some, some, some, 8, 8, PixelFormat.RGB, 8, 4, 1));
    invalid("'format' is null", () -> Picture.pixels(some, 8, 8, null, 8));
    invalid("multiple of 90", () -> Picture.pixels(some, 8, 8, PixelFormat.GREY, 8).rotated(45));
  }
}
