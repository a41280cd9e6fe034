package sdkgen.runtime;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Walks a JPEG, PNG or WebP file to its end, and finds EXIF's orientation on the way. A desktop VM
 * has no reader for that tag, and Android's takes PNG and WebP only from Android 11. Both would
 * decode half a file into half a picture without a word.
 */
final class PictureSections {
  static final int UPRIGHT = 1;
  static final int OTHER_FORMAT = -1;

  private static final int JPEG_START = 0xFFD8;
  private static final int JPEG_END = 0xD9;
  private static final int JPEG_SCAN = 0xDA;
  private static final int JPEG_APP1 = 0xE1;
  private static final int ORIENTATION_TAG = 0x0112;
  private static final int TIFF_LONG = 4;

  private final DataInputStream input;
  private final byte[] chunk = new byte[8192];

  /** The first that was found, or zero. */
  private long orientation;

  /** The bytes that are left of the EXIF data, while that is read. */
  private long left;

  private boolean isLittleEndian;

  private PictureSections(InputStream stream) {
    input = new DataInputStream(stream);
  }

  /**
   * From 1 to 8, or {@link #OTHER_FORMAT}. A file whose tags are missing or damaged is upright.
   *
   * @throws EOFException if the file is cut short
   */
  static int orientationOf(InputStream stream) throws IOException {
    PictureSections file = new PictureSections(stream);
    return file.walk() ? valid(file.orientation) : OTHER_FORMAT;
  }

  /** Some cameras write a zero, which every viewer takes for upright. */
  static int valid(long orientation) {
    return orientation >= 1 && orientation <= 8 ? (int) orientation : UPRIGHT;
  }

  /** False if the file has another format. */
  private boolean walk() throws IOException {
    int start = input.readUnsignedShort();
    if (start == JPEG_START) {
      walkJpeg();
      return true;
    }
    start = start << 16 | input.readUnsignedShort();
    if (start == code("\211PNG")) {
      walkPng();
      return true;
    }
    return start == code("RIFF") && walkWebp();
  }

  private void walkJpeg() throws IOException {
    for (int marker; (marker = nextJpegMarker()) != JPEG_SCAN; ) {
      long size = input.readUnsignedShort() - 2L;
      // XMP has the same marker.
      if (marker == JPEG_APP1) {
        readExif(size);
      } else {
        skip(size);
      }
    }
    // The compressed data never holds the end's marker. A motion photo has its video behind it.
    byte previous = 0;
    for (int count; (count = input.read(chunk)) >= 0; ) {
      for (int i = 0; i < count; previous = chunk[i++]) {
        if (previous == (byte) 0xFF && chunk[i] == (byte) JPEG_END) {
          return;
        }
      }
    }
    throw new EOFException();
  }

  /** As decoders do, it passes over fill bytes, stray ones, and the markers that have no data. */
  private int nextJpegMarker() throws IOException {
    boolean followsFill = false;
    while (true) {
      int next = input.readUnsignedByte();
      if (followsFill && next > 1 && next < 0xFF && (next < 0xD0 || next > JPEG_END)) {
        return next;
      }
      followsFill = next == 0xFF;
    }
  }

  private void walkPng() throws IOException {
    while (true) {
      // The rest of the signature, or the checksum of the chunk before.
      skip(4);
      long size = input.readInt() & 0xFFFFFFFFL;
      int type = input.readInt();
      if (type == code("IEND")) {
        return;
      }
      if (type == code("eXIf")) {
        readExif(size);
      } else {
        skip(size);
      }
    }
  }

  /** False for a RIFF file of another kind. */
  private boolean walkWebp() throws IOException {
    long rest = readRiffSize() - 4;
    if (input.readInt() != code("WEBP")) {
      return false;
    }
    while (rest >= 8) {
      int type = input.readInt();
      long size = readRiffSize();
      long padded = Math.min(size + size % 2, rest - 8);
      if (type == code("EXIF")) {
        readExif(padded);
      } else {
        skip(padded);
      }
      rest -= 8 + padded;
    }
    return true;
  }

  private long readRiffSize() throws IOException {
    return Integer.reverseBytes(input.readInt()) & 0xFFFFFFFFL;
  }

  private void readExif(long size) throws IOException {
    left = size;
    if (orientation == 0) {
      orientation = findOrientation();
    }
    skip(left);
  }

  /** EXIF data is a TIFF header, and a list of tags of twelve bytes each. */
  private long findOrientation() throws IOException {
    isLittleEndian = false;
    long byteOrder = number(2);
    // JPEG puts "Exif\0\0" first, and some writers do so in the other formats too.
    if (byteOrder == code("Ex")) {
      number(4);
      byteOrder = number(2);
    }
    isLittleEndian = byteOrder == code("II");
    number(2);
    long gap = number(4) - 8;
    if ((!isLittleEndian && byteOrder != code("MM")) || gap < 0 || gap > left) {
      return 0;
    }
    skip(gap);
    left -= gap;
    for (long tags = number(2); tags > 0 && left >= 12; tags--) {
      long tag = number(2);
      long type = number(2);
      number(4);
      if (tag == ORIENTATION_TAG) {
        return number(type == TIFF_LONG ? 4 : 2);
      }
      number(4);
    }
    return 0;
  }

  /** Zero past the end of the EXIF data. */
  private long number(int size) throws IOException {
    if (size > left) {
      return 0;
    }
    left -= size;
    long number = 0;
    for (int i = 0; i < size; i++) {
      number |= (long) input.readUnsignedByte() << 8 * (isLittleEndian ? i : size - 1 - i);
    }
    return number;
  }

  /** It reads, because a pipe cannot skip, and a file skips past its end. */
  private void skip(long count) throws IOException {
    for (long rest = count; rest > 0; rest -= chunk.length) {
      input.readFully(chunk, 0, (int) Math.min(rest, chunk.length));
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
