package android.graphics;

import java.io.IOException;
import java.io.InputStream;
import java.nio.IntBuffer;

/** A stand-in that decodes what ImageIO does. Like Android's, it leaves EXIF data aside. */
public final class BitmapFactory {
  private BitmapFactory() {}

  public static final class Options {
    public boolean inJustDecodeBounds;
    public boolean inPremultiplied = true;
    public int inSampleSize;
    public int outWidth;
    public int outHeight;
  }

  public static Bitmap decodeStream(InputStream stream, Rect padding, Options given) {
    Options options = given != null ? given : new Options();
    options.outWidth = options.outHeight = -1;
    IntBuffer decoded;
    try {
      int step = Integer.highestOneBit(Math.max(1, options.inSampleSize));
      decoded = StandInDecoder.decode(stream, step, !options.inJustDecodeBounds);
    } catch (IOException noPicture) {
      return null;
    }
    options.outWidth = decoded.get();
    options.outHeight = decoded.get();
    return options.inJustDecodeBounds
        ? null
        : new Bitmap(options.outWidth, options.outHeight, Bitmap.Config.ARGB_8888, decoded.slice());
  }
}
