package android.graphics;

import java.nio.IntBuffer;

/** A stand-in that holds sRGB pixels as ARGB without premultiplication. */
public final class Bitmap {
  public enum Config {
    ARGB_8888
  }

  private final int width;
  private final int height;
  private volatile IntBuffer pixels;

  Bitmap(int width, int height, IntBuffer pixels) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  public static Bitmap createBitmap(int[] colours, int width, int height, Config config) {
    return new Bitmap(width, height, IntBuffer.wrap(colours.clone()));
  }

  public int getWidth() {
    return width;
  }

  public int getHeight() {
    return height;
  }

  public Config getConfig() {
    return Config.ARGB_8888;
  }

  public Bitmap copy(Config config, boolean isMutable) {
    return new Bitmap(width, height, view());
  }

  public void getPixels(int[] colours, int offset, int stride, int x, int y, int across, int down) {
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
