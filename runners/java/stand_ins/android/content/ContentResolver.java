package android.content;

import android.content.res.AssetFileDescriptor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;

/** A stand-in that hands out what another app's provider does: a descriptor with no usable path. */
public final class ContentResolver {
  public static final String SCHEME_CONTENT = "content";
  public static final String SCHEME_ANDROID_RESOURCE = "android.resource";

  final Map<String, ContentProvider> providers = new HashMap<>();
  private final Map<String, ParcelFileDescriptor> shared = new HashMap<>();

  /** Not in Android: serves a copy of the file that has lost its name. */
  public Uri share(File file) throws IOException {
    return share(Uri.parse("content://sdkgen.runner/" + shared.size()), file);
  }

  /** Not in Android: does the same under a given URI. */
  public Uri share(Uri uri, File file) throws IOException {
    File copy = File.createTempFile("shared", null, new File("."));
    Files.copy(file.toPath(), copy.toPath(), StandardCopyOption.REPLACE_EXISTING);
    shared.put(
        uri.toString(), ParcelFileDescriptor.open(copy, ParcelFileDescriptor.MODE_READ_ONLY));
    Files.delete(copy.toPath());
    return uri;
  }

  public AssetFileDescriptor openAssetFileDescriptor(Uri uri, String mode) throws IOException {
    ContentProvider provider = providers.get(uri.getAuthority());
    if (provider != null) {
      return new AssetFileDescriptor(provider.openFile(uri, mode), 0, -1);
    }
    ParcelFileDescriptor descriptor = shared.get(uri.toString());
    if (descriptor == null || !mode.equals("r")) {
      throw new FileNotFoundException("No content provider: " + uri);
    }
    return new AssetFileDescriptor(ParcelFileDescriptor.dup(descriptor.getFileDescriptor()), 0, -1);
  }

  public InputStream openInputStream(Uri uri) throws IOException {
    AssetFileDescriptor descriptor = openAssetFileDescriptor(uri, "r");
    FileInputStream stream =
        new FileInputStream(descriptor.getFileDescriptor()) {
          @Override
          public void close() throws IOException {
            descriptor.close();
          }
        };
    // A provider opens its file anew. Here, all descriptors of a file share one position.
    stream.getChannel().position(0);
    return stream;
  }
}
