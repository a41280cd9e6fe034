package android.content;

import android.net.Uri;
import android.os.ParcelFileDescriptor;
import java.io.FileNotFoundException;

/** A stand-in for a provider of files. It runs in its caller's process. */
public abstract class ContentProvider {
  private Context context;

  final void attach(Context owner) {
    context = owner;
    onCreate();
  }

  public final Context getContext() {
    return context;
  }

  public abstract boolean onCreate();

  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    throw new FileNotFoundException("No files supported by provider at " + uri);
  }
}
