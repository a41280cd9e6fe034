package sdkgen.tests;

import static android.media.FakeImage.plane;
import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import android.graphics.ImageFormat;
import android.graphics.Rect;
import android.media.FakeImage;
import android.media.Image;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.Test;
import sdkgen.verified.*;

public final class FakeCameraTest {
  private final byte[] noise = new byte[1000];

  public FakeCameraTest() {
    new Random(1).nextBytes(noise);
  }

  private ByteBuffer noiseFrom(int start) {
    return ((ByteBuffer) direct(noise).position(start)).slice();
  }

  /** 12 by 10 in NV21, with rows of 16 bytes. */
  private Image yuvFrame() {
    return new FakeImage(ImageFormat.YUV_420_888, 12, 10, plane(noiseFrom(0), 16, 1), plane(noiseFrom(161), 16, 2), plane(noiseFrom(160), 16, 2));
  }

  @Test
  public void aYuvFrameIsCroppedAndTurnedWhereverItsBuffersStand() {
    Image frame = yuvFrame();
    frame.setCropRect(new Rect(4, 2, 12, 10));
    frame.getPlanes()[0].getBuffer().position(100);
    Picture expected = Picture.yuv(noiseFrom(36), noiseFrom(181), noiseFrom(180), 8, 8, PixelFormat.YUV_601_FULL, 16, 16, 2);

    assertArrayEquals(seen(expected.rotated(270)), seen(Picture.of(frame, 270)));
  }

  @Test
  public void anRgbaFrameIsCropped() {
    Image frame = new FakeImage(android.graphics.PixelFormat.RGBA_8888, 12, 10, plane(noiseFrom(0), 64, 4));
    frame.setCropRect(new Rect(3, 1, 11, 9));

    assertArrayEquals(seen(Picture.pixels(noiseFrom(76), 8, 8, PixelFormat.RGBA, 64)), seen(Picture.of(frame, 0)));
  }

  @Test
  public void aJpegFrameIsTurnedOnceThoughItsExifSaysTheSame() throws Exception {
    Image frame = new FakeImage(ImageFormat.JPEG, 8, 6, plane(direct(bytesOf("pictures/turned_6.jpg")), 0, 0));

    assertDecoded("turned_6.jpg", Picture.of(frame, 90));
  }

  @Test
  public void aFrameCanBeClosedOnceAnAsynchronousCallHasReturned() throws Exception {
    List<Runnable> queue = new ArrayList<>();
    Image frame = yuvFrame();
    Picture picture = Picture.of(frame, 90);
    try (Colours model = Colours.load(source("colours"))) {
      List<Label> expected = model.classify(picture);
      CompletableFuture<List<Label>> labels = model.classifyAsync(picture, new RunOptions().executor(queue::add));
      int[] pixels = seen(picture);
      CompletableFuture<PreparedPicture<UInt8Tensor>> input = detector().prepareImageAsync(picture, new RunOptions().executor(queue::add));
      frame.close();
      queue.forEach(Runnable::run);

      assertEquals(expected, labels.get());
      assertArrayEquals(pixels, coloursOf(input.get().getTensor().toBits()));
      fails(ErrorCode.CLOSED, "image is closed", () -> model.classify(picture));
      fails(ErrorCode.CLOSED, "image is closed", () -> Picture.of(frame, 0));
      failsLater(ErrorCode.CLOSED, model.classifyAsync(picture));
    }
  }

  @Test
  public void anotherFormatIsNamed() {
    invalid("0x20", () -> Picture.of(new FakeImage(ImageFormat.RAW_SENSOR, 8, 8), 0));
    invalid("multiple of 90", () -> Picture.of(yuvFrame(), 1));
  }
}
