package sdkgen.runtime;

import android.annotation.SuppressLint;
import android.content.ContentResolver;
import android.content.Context;
import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.media.ExifInterface;
import android.media.Image;
import android.net.Uri;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;

/** Opens and decodes pictures with Android's own classes. */
final class PlatformPictures {
  private static final String ASSETS = "/android_asset/";

  private PlatformPictures() {}

  static PictureData dataOf(Bitmap bitmap) {
    return new BitmapPixels(bitmap);
  }

  static PictureData dataOf(Image image) {
    return CameraFrame.dataOf(image);
  }

  static PictureFile fileAt(Context context, Uri uri) {
    String label = "'" + uri + "'";
    String scheme = uri.getScheme();
    if (ContentResolver.SCHEME_CONTENT.equals(scheme)
        || ContentResolver.SCHEME_ANDROID_RESOURCE.equals(scheme)) {
      return new PictureFile(label, () -> openContent(context, uri));
    }
    String path = uri.getPath();
    if (path == null || (scheme != null && !scheme.equals("file"))) {
      throw new ModelException(
          ErrorCode.UNSUPPORTED_LOCATION,
          label + " is not on this device. Download it, and decode the file or its bytes.");
    }
    return path.startsWith(ASSETS)
        ? new PictureFile(label, () -> context.getAssets().open(path.substring(ASSETS.length())))
        : PictureFile.of(new File(path));
  }

  static PictureData decode(PictureFile file) throws IOException {
    BitmapFactory.Options bounds = new BitmapFactory.Options();
    bounds.inJustDecodeBounds = true;
    decode(file, bounds);
    if (bounds.outWidth <= 0 || bounds.outHeight <= 0) {
      throw file.notAPicture(
          "is no picture that this Android can decode. Give a JPEG, PNG or WebP file.", null);
    }
    BitmapFactory.Options options = new BitmapFactory.Options();
    options.inSampleSize = PictureNative.decodingDivisor(bounds.outWidth, bounds.outHeight);
    // It is never drawn, and premultiplying would round the colours of translucent pixels.
    options.inPremultiplied = false;
    Bitmap bitmap = decode(file, options);
    if (bitmap == null) {
      throw file.notAPicture("is damaged. Get the file again.", null);
    }
    PictureData data = new BitmapPixels(bitmap);
    data.originalWidth = bounds.outWidth;
    data.originalHeight = bounds.outHeight;
    return data;
  }

  /** For the formats that only Android reads, such as HEIF, which BitmapFactory leaves unturned. */
  @SuppressLint("ExifInterface") // Its faults are those of versions before Android 7.
  static int orientationOf(PictureFile file) throws IOException {
    try (InputStream stream = file.open()) {
      // By reflection, so that the SDK also compiles against an android.jar before API 24.
      ExifInterface tags =
          ExifInterface.class.getConstructor(InputStream.class).newInstance(stream);
      return tags.getAttributeInt(ExifInterface.TAG_ORIENTATION, PictureSections.UPRIGHT);
    } catch (ReflectiveOperationException unreadable) {
      return PictureSections.UPRIGHT;
    }
  }

  private static Bitmap decode(PictureFile file, BitmapFactory.Options options) throws IOException {
    try (InputStream stream = file.open()) {
      return BitmapFactory.decodeStream(stream, null, options);
    }
  }

  private static InputStream openContent(Context context, Uri uri) throws IOException {
    InputStream stream;
    try {
      stream = context.getContentResolver().openInputStream(uri);
    } catch (RuntimeException refusal) {
      // Binder passes on what another app's provider throws, as for a URI that it does not know.
      throw new IOException("its provider refused it: " + refusal, refusal);
    }
    if (stream == null) {
      throw new IOException("its provider returned nothing or crashed.");
    }
    return stream;
  }
}
