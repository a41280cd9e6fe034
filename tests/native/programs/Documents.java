package sdkgen.tests;

import android.content.ContentProvider;
import android.content.ContentValues;
import android.database.Cursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileNotFoundException;

/** Serves the working folder. */
public final class Documents extends ContentProvider {
  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    if (uri.getPath().equals("/secret")) {
      throw new SecurityException("no grant");
    }
    if (uri.getPath().equals("/unknown")) {
      throw new IllegalArgumentException("Unknown URI");
    }
    return ParcelFileDescriptor.open(new File("." + uri.getPath()), ParcelFileDescriptor.MODE_READ_ONLY);
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public String getType(Uri uri) {
    return "application/octet-stream";
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int delete(Uri uri, String where, String[] values) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int update(Uri uri, ContentValues row, String where, String[] values) {
    throw new UnsupportedOperationException();
  }
}
