package android.graphics;

/** A stand-in. */
public final class ImageFormat {
  public static final int YUV_420_888 = 0x23;
  public static final int JPEG = 0x100;

  private ImageFormat() {}
}
