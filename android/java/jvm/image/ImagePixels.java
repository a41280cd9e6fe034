package sdkgen.runtime;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.ComponentSampleModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads a {@link BufferedImage}. Its own {@code getRGB} is slow, so the common types avoid it. */
final class ImagePixels extends PictureData {
  private final BufferedImage image;

  ImagePixels(BufferedImage image) {
    super(image.getWidth(), image.getHeight(), formatOf(image));
    this.image = image;
  }

  private static PixelFormat formatOf(BufferedImage image) {
    switch (image.getType()) {
      case BufferedImage.TYPE_3BYTE_BGR:
        return PixelFormat.BGR;
      case BufferedImage.TYPE_BYTE_GRAY:
        return PixelFormat.GREY;
      case BufferedImage.TYPE_4BYTE_ABGR:
        return PixelFormat.RGBA;
      case BufferedImage.TYPE_4BYTE_ABGR_PRE:
        return PixelFormat.RGBA_PREMULTIPLIED;
      case BufferedImage.TYPE_INT_ARGB_PRE:
        return PixelFormat.BGRA_PREMULTIPLIED;
      default:
        return isGrey(image.getColorModel()) && image.isAlphaPremultiplied()
            ? PixelFormat.BGRA_PREMULTIPLIED
            : PixelFormat.BGRA;
    }
  }

  @Override
  void readRows(int first, int count, ByteBuffer rows) {
    switch (image.getType()) {
      case BufferedImage.TYPE_3BYTE_BGR:
      case BufferedImage.TYPE_BYTE_GRAY:
        copyRows(first, count, rows);
        break;
      case BufferedImage.TYPE_4BYTE_ABGR:
      case BufferedImage.TYPE_4BYTE_ABGR_PRE:
        rows.put((byte[]) image.getRaster().getDataElements(0, first, width, count, null));
        break;
      default:
        rows.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(colours(first, count));
    }
  }

  /** For the types whose bytes are in a format of the core's. The image may be part of another. */
  private void copyRows(int first, int count, ByteBuffer rows) {
    Raster raster = image.getRaster();
    ComponentSampleModel layout = (ComponentSampleModel) raster.getSampleModel();
    DataBufferByte buffer = (DataBufferByte) raster.getDataBuffer();
    int left = -raster.getSampleModelTranslateX();
    int top = first - raster.getSampleModelTranslateY();
    int firstBand = layout.getNumBands() - 1;
    for (int row = top; row < top + count; row++) {
      int start = buffer.getOffset() + layout.getOffset(left, row, firstBand);
      rows.put(buffer.getData(), start, width * layout.getNumBands());
    }
  }

  /** As ARGB. */
  private int[] colours(int first, int count) {
    switch (image.getType()) {
      case BufferedImage.TYPE_INT_ARGB:
      case BufferedImage.TYPE_INT_ARGB_PRE:
        return (int[]) image.getRaster().getDataElements(0, first, width, count, null);
      case BufferedImage.TYPE_INT_RGB:
        int[] colours = (int[]) image.getRaster().getDataElements(0, first, width, count, null);
        for (int i = 0; i < colours.length; i++) {
          colours[i] |= 0xFF000000;
        }
        return colours;
      default:
        if (isGrey(image.getColorModel())) {
          return greys(first, count);
        }
        return isPlainCmyk(image.getColorModel())
            ? inks(first, count)
            : image.getRGB(0, first, width, count, null, 0, width);
    }
  }

  /** Java takes a file's grey levels for linear light, so {@code getRGB} would brighten them. */
  private int[] greys(int first, int count) {
    ColorModel model = image.getColorModel();
    int[] samples = image.getRaster().getPixels(0, first, width, count, (int[]) null);
    int[] colours = new int[width * count];
    int next = 0;
    for (int i = 0; i < colours.length; i++) {
      int grey = level(samples[next++], model.getComponentSize(0));
      int alpha = model.hasAlpha() ? level(samples[next++], model.getComponentSize(1)) : 0xFF;
      colours[i] = alpha << 24 | grey * 0x010101;
    }
    return colours;
  }

  /** {@code getRGB} would brighten these too. */
  private int[] inks(int first, int count) {
    int[] samples = image.getRaster().getPixels(0, first, width, count, (int[]) null);
    int[] colours = new int[width * count];
    for (int i = 0; i < colours.length; i++) {
      int white = 0xFF - samples[4 * i + 3];
      colours[i] = 0xFF;
      for (int ink = 0; ink < 3; ink++) {
        colours[i] = colours[i] << 8 | ((0xFF - samples[4 * i + ink]) * white + 127) / 0xFF;
      }
    }
    return colours;
  }

  private static int level(int sample, int bits) {
    int highest = (1 << bits) - 1;
    return (sample * 0xFF + highest / 2) / highest;
  }

  private static boolean isGrey(ColorModel model) {
    int type = model.getTransferType();
    return model instanceof ComponentColorModel
        && model.getColorSpace().getType() == ColorSpace.TYPE_GRAY
        && (type == DataBuffer.TYPE_BYTE || type == DataBuffer.TYPE_USHORT);
  }

  /** As in a CMYK JPEG without a colour profile. */
  private static boolean isPlainCmyk(ColorModel model) {
    return model.getColorSpace().getType() == ColorSpace.TYPE_CMYK
        && !(model.getColorSpace() instanceof ICC_ColorSpace)
        && model.getPixelSize() == 32
        && !model.hasAlpha();
  }
}
