package android.graphics;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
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
    ColorModel model = image.getColorModel();
    // getRGB takes grey levels for linear light and brightens them, which Android does not.
    if (model.getColorSpace().getType() == ColorSpace.TYPE_GRAY) {
      float highest = (1 << model.getComponentSize(0)) - 1;
      for (int i = 0; i < all.length - 2; i++) {
        int level = Math.round(image.getRaster().getSample(i % width, i / width, 0) * 255 / highest);
        all[i + 2] = all[i + 2] & 0xFF000000 | level * 0x010101;
      }
    }
    return IntBuffer.wrap(all);
  }
}
