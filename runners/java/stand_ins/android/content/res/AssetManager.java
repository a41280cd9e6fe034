package android.content.res;

import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A stand-in over a real APK. As on Android, only a stored asset has a descriptor. */
public final class AssetManager {
  private static final int HEADER_SIZE = 30;
  private static final int NAME_LENGTH_OFFSET = 26;

  private final File apk;

  public AssetManager(File apk) {
    this.apk = apk;
  }

  public AssetFileDescriptor openFd(String name) throws IOException {
    try (ZipFile zip = new ZipFile(apk);
        RandomAccessFile bytes = new RandomAccessFile(apk, "r")) {
      // The harness writes entries back to back, with no data descriptors between them.
      long offset = 0;
      for (ZipEntry entry : Collections.list(zip.entries())) {
        bytes.seek(offset + NAME_LENGTH_OFFSET);
        offset += HEADER_SIZE + readLength(bytes) + readLength(bytes);
        if (entry.getName().equals("assets/" + name) && entry.getMethod() == ZipEntry.STORED) {
          ParcelFileDescriptor whole =
              ParcelFileDescriptor.open(apk, ParcelFileDescriptor.MODE_READ_ONLY);
          return new AssetFileDescriptor(whole, offset, entry.getSize());
        }
        offset += entry.getCompressedSize();
      }
    }
    throw new FileNotFoundException(name + " is compressed or missing");
  }

  public InputStream open(String name) throws IOException {
    ZipFile zip = new ZipFile(apk);
    ZipEntry entry = zip.getEntry("assets/" + name);
    if (entry == null) {
      zip.close();
      throw new FileNotFoundException(name);
    }
    return zip.getInputStream(entry);
  }

  public String[] list(String folder) throws IOException {
    String prefix = "assets/" + folder + "/";
    try (ZipFile zip = new ZipFile(apk)) {
      return zip.stream()
          .filter(entry -> entry.getName().startsWith(prefix))
          .map(entry -> entry.getName().substring(prefix.length()).split("/")[0])
          .distinct()
          .toArray(String[]::new);
    }
  }

  private static int readLength(RandomAccessFile bytes) throws IOException {
    return Character.reverseBytes(bytes.readChar());
  }
}
