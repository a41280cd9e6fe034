package sdkgen.runtime;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;

/** An encoded picture, which is opened once for each pass of its decoding. */
final class PictureFile {
  interface Opener {
    InputStream open() throws IOException;
  }

  /** Starts a sentence. */
  private final String label;

  private final Opener opener;

  PictureFile(String label, Opener opener) {
    this.label = label;
    this.opener = opener;
  }

  static PictureFile of(File file) {
    String label = "'" + file.getAbsolutePath() + "'";
    if (file.isDirectory()) {
      throw new ModelException(ErrorCode.IS_FOLDER, label + " is a folder. Name a picture in it.");
    }
    // FileInputStream reports a file that may not be read as one that was not found.
    if (file.exists() && !file.canRead()) {
      throw new ModelException(
          ErrorCode.FILE_UNREADABLE, label + " cannot be read. Check its permissions.");
    }
    return new PictureFile(label, () -> new FileInputStream(file));
  }

  static PictureFile of(String label, byte[] bytes) {
    return new PictureFile(label, () -> new ByteArrayInputStream(bytes));
  }

  static PictureFile of(InputStream stream) {
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    byte[] chunk = new byte[16 * 1024];
    try {
      for (int count; (count = stream.read(chunk)) >= 0; ) {
        copy.write(chunk, 0, count);
      }
    } catch (IOException failure) {
      throw unreadable("The stream", failure);
    }
    return of("The stream", copy.toByteArray());
  }

  Picture decode() {
    ModelRuntime.start();
    try {
      int orientation = orientation();
      return Picture.of(PlatformPictures.decode(this), orientation);
    } catch (FileNotFoundException missing) {
      throw new ModelException(
          ErrorCode.FILE_NOT_FOUND, label + " was not found: " + missing.getMessage(), missing);
    } catch (IOException | SecurityException failure) {
      throw unreadable(label, failure);
    }
  }

  InputStream open() throws IOException {
    return new BufferedInputStream(opener.open());
  }

  /** {@code reason} continues a sentence about the file. {@code cause} may be null. */
  ModelException notAPicture(String reason, Throwable cause) {
    return new ModelException(ErrorCode.NOT_A_PICTURE, label + " " + reason, cause);
  }

  private int orientation() throws IOException {
    int orientation;
    try (InputStream stream = open()) {
      orientation = PictureSections.orientationOf(stream);
    } catch (EOFException cutShort) {
      throw notAPicture("is empty, cut short or damaged. Get the file again.", cutShort);
    }
    return orientation == PictureSections.OTHER_FORMAT
        ? PictureSections.valid(PlatformPictures.orientationOf(this))
        : orientation;
  }

  private static ModelException unreadable(String label, Exception failure) {
    return new ModelException(
        ErrorCode.FILE_UNREADABLE, label + " cannot be read: " + failure.getMessage(), failure);
  }
}
