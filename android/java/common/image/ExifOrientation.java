package sdkgen.runtime;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Finds EXIF's orientation in a JPEG, PNG or WebP file. A desktop VM has no reader for it, and
 * Android's takes PNG and WebP only from Android 11.
 */
final class ExifOrientation {
  static final int UPRIGHT = 1;
  static final int OTHER_FORMAT = -1;

  private static final int JPEG_START = 0xFFD8;
  private static final int JPEG_APP1 = 0xE1;
  private static final int JPEG_SCAN = 0xDA;
  private static final int ORIENTATION_TAG = 0x0112;
  private static final int TIFF_LONG = 4;

  private final DataInputStream input;

  /** The bytes that are left of the EXIF data, while that is read. */
  private long left;

  private boolean isLittleEndian;

  private ExifOrientation(InputStream stream) {
    input = new DataInputStream(stream);
  }

  /** The tag's value as it stands. A file whose tags are missing or damaged is upright. */
  static int read(InputStream stream) throws IOException {
    try {
      return new ExifOrientation(stream).ofFile();
    } catch (EOFException cutShort) {
      return UPRIGHT;
    }
  }

  private int ofFile() throws IOException {
    int start = input.readUnsignedShort();
    if (start == JPEG_START) {
      return ofJpeg();
    }
    start = start << 16 | input.readUnsignedShort();
    if (start == code("\211PNG")) {
      return ofPng();
    }
    return start == code("RIFF") ? ofWebp() : OTHER_FORMAT;
  }

  private int ofJpeg() throws IOException {
    for (int marker; (marker = nextJpegMarker()) != JPEG_SCAN; ) {
      long size = input.readUnsignedShort() - 2L;
      // XMP has the same marker.
      if (marker == JPEG_APP1 && size >= 6) {
        size -= 4;
        if (input.readInt() == code("Exif")) {
          skip(2);
          return ofExif(size - 2);
        }
      }
      skip(size);
    }
    return UPRIGHT;
  }

  /** As decoders do, it passes over fill bytes and stray ones. */
  private int nextJpegMarker() throws IOException {
    boolean followsFill = false;
    while (true) {
      int next = input.readUnsignedByte();
      if (followsFill && next != 0xFF && next != 0) {
        return next;
      }
      followsFill = next == 0xFF;
    }
  }

  private int ofPng() throws IOException {
    skip(4);
    while (true) {
      long size = input.readInt() & 0xFFFFFFFFL;
      if (input.readInt() == code("eXIf")) {
        return ofExif(size);
      }
      // A checksum follows each chunk.
      skip(size + 4);
    }
  }

  private int ofWebp() throws IOException {
    skip(8);
    while (true) {
      int type = input.readInt();
      long size = Integer.reverseBytes(input.readInt()) & 0xFFFFFFFFL;
      if (type == code("EXIF")) {
        return ofExif(size);
      }
      skip(size + size % 2);
    }
  }

  /** EXIF data is a TIFF header, and a list of tags of twelve bytes each. */
  private int ofExif(long size) throws IOException {
    left = size;
    long byteOrder = number(2);
    // Some writers put JPEG's "Exif\0\0" into the other formats too.
    if (byteOrder == code("Ex")) {
      number(4);
      byteOrder = number(2);
    }
    isLittleEndian = byteOrder == code("II");
    if (!isLittleEndian && byteOrder != code("MM")) {
      return UPRIGHT;
    }
    number(2);
    long gap = number(4) - 8;
    if (gap < 0) {
      return UPRIGHT;
    }
    left -= gap;
    skip(gap);
    for (long tags = number(2); tags > 0; tags--) {
      long tag = number(2);
      long type = number(2);
      number(4);
      if (tag == ORIENTATION_TAG) {
        return (int) Math.min(number(type == TIFF_LONG ? 4 : 2), Integer.MAX_VALUE);
      }
      number(4);
    }
    return UPRIGHT;
  }

  private long number(int size) throws IOException {
    left -= size;
    if (left < 0) {
      throw new EOFException();
    }
    long number = 0;
    for (int i = 0; i < size; i++) {
      number |= (long) input.readUnsignedByte() << 8 * (isLittleEndian ? i : size - 1 - i);
    }
    return number;
  }

  /** It reads, because the stream of a pipe cannot skip. */
  private void skip(long count) throws IOException {
    byte[] skipped = new byte[(int) Math.max(0, Math.min(count, 8192))];
    for (long rest = count; rest > 0; rest -= skipped.length) {
      input.readFully(skipped, 0, (int) Math.min(rest, skipped.length));
    }
  }

  /** Up to four characters as one big-endian number. */
  private static int code(String characters) {
    int code = 0;
    for (int i = 0; i < characters.length(); i++) {
      code = code << 8 | characters.charAt(i);
    }
    return code;
  }
}
