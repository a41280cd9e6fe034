package sdkgen.runtime;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** One open file of a source, in the form in which native code reads it. */
final class Content {
  /** Opens a source's model, or a weight file beside it. */
  interface Opener {
    Content open() throws IOException;
  }

  String label;
  String key;
  String location;
  long descriptor = -1;
  long offset;
  long length;
  ByteBuffer buffer;
  String streamReason;
  boolean isMissing;
  private InputStream stream;

  /** Closed when the load ends. */
  Closeable resource;

  private Content(String label) {
    this.label = label;
  }

  /** Its label says what was not found. */
  static Content missing(FileNotFoundException failure) {
    Content content = new Content(failure.getMessage());
    content.isMissing = true;
    return content;
  }

  static Content ofLocation(String location) {
    Content content = new Content(location);
    content.location = location;
    return content;
  }

  /** A negative length means the rest of the file. */
  static Content ofDescriptor(
      String label, int descriptor, long offset, long length, Closeable resource) {
    if (descriptor < 0) {
      throw new ModelException(ErrorCode.FILE_UNREADABLE, label + " is closed.");
    }
    Content content = new Content(label);
    content.descriptor = descriptor;
    content.offset = offset;
    content.length = length;
    content.resource = resource;
    return content;
  }

  static Content ofStream(String label, String reason, String key, InputStream stream) {
    Content content = new Content(label);
    content.streamReason = reason;
    content.key = key;
    content.stream = stream;
    content.resource = stream;
    return content;
  }

  static Content ofBuffer(ByteBuffer slice) {
    Content content = new Content("The buffer");
    content.buffer = slice;
    content.length = slice.remaining();
    if (!slice.isDirect()) {
      content.buffer = null;
      content.streamReason = "is on the Java heap";
      content.stream = streamOf(slice.duplicate());
    }
    return content;
  }

  /** Called from native code. Returns a negative number at the end. */
  int read(byte[] chunk, int wanted) {
    try {
      int count = stream.read(chunk, 0, wanted);
      if (count != 0) {
        return count;
      }
      // Some streams return nothing before their end; this call has to block.
      int next = stream.read();
      chunk[0] = (byte) next;
      return next < 0 ? next : 1;
    } catch (IOException failure) {
      throw new ModelException(
          ErrorCode.FILE_UNREADABLE, label + " cannot be read: " + failure.getMessage(), failure);
    }
  }

  private static InputStream streamOf(ByteBuffer bytes) {
    return new InputStream() {
      @Override
      public int read() {
        return bytes.hasRemaining() ? bytes.get() & 0xFF : -1;
      }

      @Override
      public int read(byte[] chunk, int start, int wanted) {
        int count = Math.min(wanted, bytes.remaining());
        bytes.get(chunk, start, count);
        return count > 0 ? count : -1;
      }
    };
  }
}
