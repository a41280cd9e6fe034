package android.graphics;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;

/**
 * ART has no ImageIO, so this has a desktop VM run the class of the same name. As from Android 8
 * on, the pixels are outside the Java heap.
 */
final class StandInDecoder {
  private StandInDecoder() {}

  static IntBuffer decode(InputStream stream, int step, boolean withPixels) throws IOException {
    File file = File.createTempFile("picture", null);
    try {
      Files.copy(stream, file.toPath(), StandardCopyOption.REPLACE_EXISTING);
      if (!decodeInPlace(file, step, withPixels)) {
        throw new IOException("No picture");
      }
      try (RandomAccessFile decoded = new RandomAccessFile(file, "r")) {
        return decoded
            .getChannel()
            .map(FileChannel.MapMode.READ_ONLY, 0, decoded.length())
            .order(ByteOrder.LITTLE_ENDIAN)
            .asIntBuffer();
      }
    } finally {
      Files.delete(file.toPath());
    }
  }

  /** A VM that does not run is the rig's fault, and must not pass for a damaged picture. */
  private static boolean decodeInPlace(File file, int step, boolean withPixels) {
    ProcessBuilder desktop =
        new ProcessBuilder(
            "java",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            "android.graphics.DecodingProcess",
            file.getPath(),
            Integer.toString(step),
            Boolean.toString(withPixels));
    desktop.environment().remove("LD_LIBRARY_PATH");
    desktop.environment().remove("LD_PRELOAD");
    try {
      if (desktop.inheritIO().start().waitFor() != 0) {
        throw new AssertionError("The decoding process failed");
      }
      return file.length() > 0;
    } catch (IOException | InterruptedException failure) {
      throw new AssertionError(failure);
    }
  }
}
