package sdkgen.runner;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Locale;
import sdkgen.runtime.Float32Tensor;
import sdkgen.runtime.Picture;
import sdkgen.runtime.PixelFormat;
import sdkgen.runtime.PreparedPicture;
import sdkgen.runtime.Value;

/** The pictures of sdkgen/harness/protocol/calls.py, and the answer for a prepared one. */
final class PictureAnswers {
  private static final float FAR_POINT = 100;

  private PictureAnswers() {}

  static Picture pictureOf(Call call) throws IOException {
    if (call.words.size() == 1) {
      return Picture.decode(call.pictureFile());
    }
    // Mapped, so that the pixels take none of the heap that the case is limited to.
    ByteBuffer pixels;
    try (FileInputStream file = new FileInputStream(call.pictureFile())) {
      pixels = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, file.getChannel().size());
    }
    PixelFormat format = PixelFormat.valueOf(call.words.get(1).toUpperCase(Locale.ROOT));
    Picture picture =
        Picture.pixels(pixels, number(call, 2), number(call, 3), format, number(call, 4))
            .rotated(number(call, 5));
    return number(call, 6) != 0 ? picture.mirrored() : picture;
  }

  /** Closing the answer's first value closes all that {@code prepared} holds. */
  static Value[] prepared(PreparedPicture<?> prepared) {
    float[] numbers = {
      prepared.getPictureWidth(),
      prepared.getPictureHeight(),
      prepared.toPictureX(0f),
      prepared.toPictureY(0f),
      prepared.toPictureX(FAR_POINT),
      prepared.toPictureY(FAR_POINT)
    };
    return new Value[] {prepared.getTensor(), Float32Tensor.of(numbers, numbers.length)};
  }

  private static int number(Call call, int word) {
    return Integer.parseInt(call.words.get(word));
  }
}
