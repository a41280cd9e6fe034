package android.media;

import android.graphics.Rect;
import java.nio.ByteBuffer;

/** A stand-in. No camera makes one. */
public abstract class Image {
  public abstract int getFormat();

  public abstract Rect getCropRect();

  public abstract Plane[] getPlanes();

  public abstract static class Plane {
    public abstract int getRowStride();

    public abstract int getPixelStride();

    public abstract ByteBuffer getBuffer();
  }
}
