package android.graphics;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.IntBuffer;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Not in Android, where Skia does this. */
final class StandInDecoder {
  private StandInDecoder() {}

  /** The width and the height, then any pixels as ARGB. It keeps one pixel in each {@code step}. */
  static IntBuffer decode(InputStream stream, int step, boolean withPixels) throws IOException {
    try (ImageInputStream input = new MemoryCacheImageInputStream(stream)) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(input);
      if (!readers.hasNext()) {
        throw new IOException("No reader knows the format");
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(input, true, true);
        if (!withPixels) {
          return IntBuffer.wrap(new int[] {reader.getWidth(0), reader.getHeight(0)});
        }
        ImageReadParam settings = reader.getDefaultReadParam();
        settings.setSourceSubsampling(step, step, step / 2, step / 2);
        return pixelsOf(reader.read(0, settings));
      } catch (RuntimeException damaged) {
        throw new IOException(damaged);
      } finally {
        reader.dispose();
      }
    }
  }

  private static IntBuffer pixelsOf(BufferedImage image) {
    int width = image.getWidth();
    int[] all = new int[2 + width * image.getHeight()];
    all[0] = width;
    all[1] = image.getHeight();
    image.getRGB(0, 0, width, image.getHeight(), all, 2, width);
    // getRGB takes grey and CMYK for linear light and brightens them, which Android does not.
    int space = image.getColorModel().getColorSpace().getType();
    if (space == ColorSpace.TYPE_GRAY || space == ColorSpace.TYPE_CMYK) {
      float highest = (1 << image.getColorModel().getComponentSize(0)) - 1;
      float[] samples = null;
      for (int i = 2; i < all.length; i++) {
        samples = image.getRaster().getPixel((i - 2) % width, (i - 2) / width, samples);
        all[i] >>>= 24;
        for (int channel = 0; channel < 3; channel++) {
          float light =
              space == ColorSpace.TYPE_GRAY
                  ? samples[0] / highest
                  : (1 - samples[channel] / highest) * (1 - samples[3] / highest);
          all[i] = all[i] << 8 | Math.round(255 * light);
        }
      }
    }
    return IntBuffer.wrap(all);
  }
}
