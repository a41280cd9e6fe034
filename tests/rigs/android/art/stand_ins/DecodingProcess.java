package android.graphics;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Runs on a desktop VM. It replaces a file by its decoded form, or empties it if it has none. */
final class DecodingProcess {
  private DecodingProcess() {}

  public static void main(String[] arguments) throws IOException {
    Path file = Paths.get(arguments[0]);
    IntBuffer decoded;
    try (InputStream stream = Files.newInputStream(file)) {
      int step = Integer.parseInt(arguments[1]);
      decoded = StandInDecoder.decode(stream, step, Boolean.parseBoolean(arguments[2]));
    } catch (IOException noPicture) {
      decoded = IntBuffer.allocate(0);
    }
    ByteBuffer bytes = ByteBuffer.allocate(4 * decoded.remaining()).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(decoded);
    Files.write(file, bytes.array());
  }
}
