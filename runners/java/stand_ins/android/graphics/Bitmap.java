package android.graphics;

import java.nio.IntBuffer;

/** A stand-in that holds sRGB pixels as ARGB without premultiplication. */
public final class Bitmap {
  public enum Config {
    ARGB_8888,
    HARDWARE
  }

  private final int width;
  private final int height;
  private final Config config;
  private volatile IntBuffer pixels;

  Bitmap(int width, int height, Config config, IntBuffer pixels) {
    this.width = width;
    this.height = height;
    this.config = config;
    this.pixels = pixels;
  }

  public static Bitmap createBitmap(int[] colours, int width, int height, Config config) {
    return new Bitmap(width, height, config, IntBuffer.wrap(colours.clone()));
  }

  public int getWidth() {
    return width;
  }

  public int getHeight() {
    return height;
  }

  public Config getConfig() {
    return config;
  }

  public Bitmap copy(Config wanted, boolean isMutable) {
    return new Bitmap(width, height, wanted, view());
  }

  public void getPixels(int[] colours, int offset, int stride, int x, int y, int across, int down) {
    if (config == Config.HARDWARE) {
      throw new IllegalStateException("Pixel access is not supported on Config#HARDWARE bitmaps");
    }
    if (x < 0 || y < 0 || x + across > width || y + down > height) {
      throw new IllegalArgumentException("The rectangle is outside the bitmap");
    }
    IntBuffer view = view();
    for (int row = 0; row < down; row++) {
      view.position((y + row) * width + x);
      view.get(colours, offset + row * stride, across);
    }
  }

  public void recycle() {
    pixels = null;
  }

  public boolean isRecycled() {
    return pixels == null;
  }

  private IntBuffer view() {
    IntBuffer all = pixels;
    if (all == null) {
      throw new IllegalStateException("The bitmap is recycled");
    }
    return all.duplicate();
  }
}
