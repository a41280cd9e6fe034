package sdkgen.runtime;

import java.nio.Buffer;
import java.nio.ByteBuffer;

/** Pixels that lie in buffers. */
class PicturePlanes extends PictureData {
  PicturePlanes(int width, int height, PixelFormat format, ByteBuffer[] planes, long[] strides) {
    super(width, height, format);
    this.planes = planes;
    this.strides = strides;
  }

  static PicturePlanes packed(
      ByteBuffer pixels, int width, int height, PixelFormat format, int rowStride) {
    if (ModelException.notNull(format, "format").isYuv()) {
      throw ModelException.invalid(format + " has three planes. Give them to Picture.yuv.");
    }
    ByteBuffer[] planes = {ModelException.notNull(pixels, "pixels").slice()};
    return new PicturePlanes(width, height, format, planes, new long[] {rowStride, 1});
  }

  static PicturePlanes yuv(
      ByteBuffer y,
      ByteBuffer u,
      ByteBuffer v,
      int width,
      int height,
      PixelFormat format,
      int yRowStride,
      int uvRowStride,
      int uvPixelStride) {
    if (!ModelException.notNull(format, "format").isYuv()) {
      throw ModelException.invalid(format + " has one plane. Give it to Picture.pixels.");
    }
    ByteBuffer[] planes = {
      ModelException.notNull(y, "y").slice(),
      ModelException.notNull(u, "u").slice(),
      ModelException.notNull(v, "v").slice()
    };
    long[] strides = {yRowStride, 1, uvRowStride, uvPixelStride, uvRowStride, uvPixelStride};
    return new PicturePlanes(width, height, format, planes, strides);
  }

  /** A slice of the bytes from {@code start} to {@code end}, whatever the buffer's own position. */
  static ByteBuffer part(ByteBuffer buffer, int start, int end) {
    ByteBuffer view = buffer.duplicate();
    // ByteBuffer's own overrides of these methods are missing in Java 8 and early Android.
    ((Buffer) view).limit(end).position(start);
    return view.slice();
  }

  @Override
  final void readRows(int first, int count, ByteBuffer rows) {
    int rowSize = rows.capacity() / count;
    for (int row = first; row < first + count; row++) {
      int start = (int) (row * strides[0]);
      rows.put(part(planes[0], start, start + rowSize));
    }
  }
}
