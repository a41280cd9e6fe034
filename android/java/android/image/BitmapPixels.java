package sdkgen.runtime;

import android.graphics.Bitmap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads a bitmap with {@code getPixels}, which gives sRGB without premultiplication for every
 * config and colour space.
 */
final class BitmapPixels extends PictureData {
  private final Bitmap bitmap;
  private final boolean ownsBitmap;
  private int[] colours = {};

  BitmapPixels(Bitmap bitmap) {
    super(usable(bitmap).getWidth(), bitmap.getHeight(), PixelFormat.BGRA);
    this.bitmap = bitmap;
    ownsBitmap = false;
  }

  /** For one call. {@code readable} is the shared bitmap, or a copy of it. */
  private BitmapPixels(BitmapPixels shared, Bitmap readable) {
    super(shared.width, shared.height, PixelFormat.BGRA);
    originalWidth = shared.originalWidth;
    originalHeight = shared.originalHeight;
    bitmap = readable;
    ownsBitmap = readable != shared.bitmap;
  }

  @Override
  PictureData open() {
    // The constant itself came with Android 8.
    if (!"HARDWARE".equals(String.valueOf(usable(bitmap).getConfig()))) {
      return new BitmapPixels(this, bitmap);
    }
    Bitmap copy = bitmap.copy(Bitmap.Config.ARGB_8888, false);
    if (copy == null) {
      throw new ModelException(
          ErrorCode.OUT_OF_MEMORY,
          "The hardware bitmap cannot be copied out of graphics memory. Give a smaller one, or "
              + "decode it as a software bitmap.");
    }
    return new BitmapPixels(this, copy);
  }

  @Override
  void close() {
    if (ownsBitmap) {
      bitmap.recycle();
    }
  }

  @Override
  void readRows(int first, int count, ByteBuffer rows) {
    if (colours.length < width * count) {
      colours = new int[width * count];
    }
    usable(bitmap).getPixels(colours, 0, width, 0, first, width, count);
    rows.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(colours, 0, width * count);
  }

  private static Bitmap usable(Bitmap bitmap) {
    if (bitmap.isRecycled()) {
      throw ModelException.invalid(
          "The bitmap is recycled. Recycle it only once the call that takes it has its result.");
    }
    return bitmap;
  }
}
