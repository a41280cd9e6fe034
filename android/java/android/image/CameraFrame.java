package sdkgen.runtime;

import android.graphics.ImageFormat;
import android.graphics.Rect;
import android.media.Image;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The planes of an {@link Image}, whose memory goes back to the camera when it is closed. */
final class CameraFrame extends PicturePlanes {
  private final Image image;

  private CameraFrame(Image image, Rect crop, PixelFormat format) {
    super(crop.width(), crop.height(), format, null, null);
    this.image = image;
    Image.Plane[] given = image.getPlanes();
    planes = new ByteBuffer[given.length];
    strides = new long[2 * given.length];
    for (int i = 0; i < given.length; i++) {
      int rowStride = given[i].getRowStride();
      int pixelStride = given[i].getPixelStride();
      int step = i == 0 ? 1 : 2;
      ByteBuffer whole = given[i].getBuffer();
      int start = crop.top / step * rowStride + crop.left / step * pixelStride;
      planes[i] = part(whole, Math.min(start, whole.limit()), whole.limit());
      strides[2 * i] = rowStride;
      strides[2 * i + 1] = i == 0 ? 1 : pixelStride;
    }
  }

  static PictureData dataOf(Image image) {
    int format = requireOpen(image).getFormat();
    switch (format) {
      case ImageFormat.YUV_420_888:
        return new CameraFrame(image, image.getCropRect(), PixelFormat.YUV_601_FULL);
      case android.graphics.PixelFormat.RGBA_8888:
        return new CameraFrame(image, image.getCropRect(), PixelFormat.RGBA);
      case ImageFormat.JPEG:
        return decode(image.getPlanes()[0].getBuffer());
      default:
        throw ModelException.invalid(
            "The image has the format 0x"
                + Integer.toHexString(format)
                + ". Ask the camera for YUV_420_888, RGBA_8888 or JPEG.");
    }
  }

  @Override
  PictureData open() {
    requireOpen(image);
    return this;
  }

  @Override
  PictureData detached() {
    requireOpen(image);
    ByteBuffer[] copies = new ByteBuffer[planes.length];
    for (int i = 0; i < copies.length; i++) {
      copies[i] = ByteBuffer.allocateDirect(planes[i].capacity());
      copyPlane(i, copies[i].duplicate());
    }
    return new PicturePlanes(width, height, PixelFormat.values()[format], copies, strides);
  }

  /** Its EXIF data is left aside, because it repeats the rotation that the camera reports. */
  private static PictureData decode(ByteBuffer jpeg) {
    byte[] bytes = new byte[jpeg.limit()];
    part(jpeg, 0, bytes.length).get(bytes);
    try {
      return PlatformPictures.decode(PictureFile.of("The image", bytes));
    } catch (IOException impossible) {
      throw new ModelException(ErrorCode.INTERNAL, "An array cannot be read.", impossible);
    }
  }

  private static Image requireOpen(Image image) {
    try {
      image.getFormat();
      return image;
    } catch (IllegalStateException closed) {
      throw new ModelException(
          ErrorCode.CLOSED,
          "The image is closed. Close it only once the call that takes it has returned.",
          closed);
    }
  }
}
