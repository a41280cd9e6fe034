package sdkgen.runtime;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Decodes pictures with ImageIO, and so with any plugin for it that the app has. */
final class PlatformPictures {
  private PlatformPictures() {}

  static PictureData dataOf(BufferedImage image) {
    return new ImagePixels(image);
  }

  static PictureData decode(PictureFile file) throws IOException {
    try (InputStream stream = file.open();
        ImageInputStream input = new MemoryCacheImageInputStream(stream)) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(input);
      if (!readers.hasNext()) {
        throw file.notAPicture(
            "is no picture that ImageIO can decode. Give a JPEG or PNG file, or add an ImageIO "
                + "plugin for its format.",
            null);
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(input, true, true);
        return read(reader);
      } catch (ModelException explained) {
        throw explained;
      } catch (IOException | RuntimeException failure) {
        // ImageIO's readers throw all kinds of exception at a damaged file.
        throw file.notAPicture("cannot be decoded (" + failure + "). Get the file again.", failure);
      } finally {
        reader.dispose();
      }
    }
  }

  /** ImageIO has no common way to ask for the tag. */
  static int orientationOf(PictureFile file) {
    return PictureSections.UPRIGHT;
  }

  private static PictureData read(ImageReader reader) throws IOException {
    int width = reader.getWidth(0);
    int height = reader.getHeight(0);
    int divisor = PictureNative.decodingDivisor(width, height);
    ImageReadParam settings = reader.getDefaultReadParam();
    settings.setSourceSubsampling(divisor, divisor, divisor / 2, divisor / 2);
    PictureData data = new ImagePixels(reader.read(0, settings));
    data.originalWidth = width;
    data.originalHeight = height;
    return data;
  }
}
