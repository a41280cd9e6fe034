package android.os;

import java.io.Closeable;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.reflect.Field;

/** A stand-in that holds a real descriptor. It needs {@code java.io} opened for reflection. */
public final class ParcelFileDescriptor implements Closeable {
  public static final int MODE_READ_ONLY = 0x10000000;

  private final FileDescriptor descriptor;
  private final Closeable owner;

  private ParcelFileDescriptor(FileDescriptor descriptor, Closeable owner) {
    this.descriptor = descriptor;
    this.owner = owner;
  }

  public static ParcelFileDescriptor open(File file, int mode) throws FileNotFoundException {
    if (mode != MODE_READ_ONLY) {
      throw new IllegalArgumentException("The stand-in only reads");
    }
    try {
      FileInputStream stream = new FileInputStream(file);
      return new ParcelFileDescriptor(stream.getFD(), stream);
    } catch (IOException failure) {
      throw new FileNotFoundException(failure.getMessage());
    }
  }

  /** Java cannot duplicate a descriptor, so this shares it and leaves it open. */
  public static ParcelFileDescriptor dup(FileDescriptor descriptor) throws IOException {
    return new ParcelFileDescriptor(descriptor, () -> {});
  }

  public FileDescriptor getFileDescriptor() {
    return descriptor;
  }

  public int getFd() {
    try {
      Field number = FileDescriptor.class.getDeclaredField("fd");
      number.setAccessible(true);
      return number.getInt(descriptor);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public void close() throws IOException {
    owner.close();
  }
}
