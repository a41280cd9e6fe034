package sdkgen.runtime;

import java.nio.ByteBuffer;

/** A picture's pixels, in the form in which native code reads them. It finds members by name. */
abstract class PictureData {
  final int width;
  final int height;

  /** The position of a {@link PixelFormat}. */
  final int format;

  /** Larger than the size if a decoder has shrunk the picture. */
  int originalWidth;

  int originalHeight;

  /** One plane, or Y, U and V, each a slice. Null if there is only {@link #readRows}. */
  ByteBuffer[] planes;

  /** Each plane's row stride and pixel stride. */
  long[] strides;

  PictureData(int width, int height, PixelFormat format) {
    this.width = width;
    this.height = height;
    this.format = format.ordinal();
    originalWidth = width;
    originalHeight = height;
  }

  /** The same pixels, ready for one call on one thread, which then calls their {@link #close}. */
  PictureData open() {
    return this;
  }

  void close() {}

  /** Fills {@code rows} without padding. It is used for all pixels but YUV and direct buffers. */
  abstract void readRows(int first, int count, ByteBuffer rows);

  /** Fills {@code copy} with the start of a plane that is on the Java heap. */
  final void copyPlane(int index, ByteBuffer copy) {
    copy.put(PicturePlanes.part(planes[index], 0, copy.capacity()));
  }

  /** The same pixels, in memory that the app cannot free. */
  PictureData detached() {
    return this;
  }
}
