package android.media;

import android.graphics.Rect;
import java.nio.ByteBuffer;

/** A camera's frame. It is in this package because android.jar hides Image's constructor. */
public final class FakeImage extends Image {
  private final int format;
  private final int width;
  private final int height;
  private final Plane[] planes;
  private Rect crop;
  private boolean isClosed;

  public FakeImage(int format, int width, int height, Plane... planes) {
    this.format = format;
    this.width = width;
    this.height = height;
    this.planes = planes;
    crop = new Rect(0, 0, width, height);
  }

  public static Plane plane(ByteBuffer buffer, int rowStride, int pixelStride) {
    return new Plane() {
      @Override
      public int getRowStride() {
        return rowStride;
      }

      @Override
      public int getPixelStride() {
        return pixelStride;
      }

      @Override
      public ByteBuffer getBuffer() {
        return buffer;
      }
    };
  }

  @Override
  public int getFormat() {
    requireOpen();
    return format;
  }

  @Override
  public int getWidth() {
    return width;
  }

  @Override
  public int getHeight() {
    return height;
  }

  @Override
  public Rect getCropRect() {
    requireOpen();
    return crop;
  }

  @Override
  public void setCropRect(Rect crop) {
    this.crop = crop;
  }

  @Override
  public long getTimestamp() {
    return 0;
  }

  @Override
  public Plane[] getPlanes() {
    requireOpen();
    return planes;
  }

  /** As ImageReader's images do. */
  private void requireOpen() {
    if (isClosed) {
      throw new IllegalStateException("Image is already closed");
    }
  }

  /** The camera fills the memory with its next frame. */
  @Override
  public void close() {
    isClosed = true;
    for (Plane plane : planes) {
      for (int i = 0; i < plane.getBuffer().limit(); i++) {
        plane.getBuffer().put(i, (byte) 0);
      }
    }
  }
}
