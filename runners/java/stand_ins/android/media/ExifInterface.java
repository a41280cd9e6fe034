package android.media;

import java.io.InputStream;

/**
 * A stand-in that finds no tags. The SDK asks only about formats other than JPEG, PNG and WebP, and
 * of those, the ones with tags are HEIF, AVIF and RAW, which the stand-in BitmapFactory refuses.
 */
public final class ExifInterface {
  public static final String TAG_ORIENTATION = "Orientation";

  public ExifInterface(InputStream stream) {}

  public int getAttributeInt(String tag, int defaultValue) {
    return defaultValue;
  }
}
