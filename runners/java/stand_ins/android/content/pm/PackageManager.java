package android.content.pm;

import java.io.File;

/** A stand-in that knows one package. */
public final class PackageManager {
  private final String name;
  private final File apk;

  public PackageManager(String name, File apk) {
    this.name = name;
    this.apk = apk;
  }

  public PackageInfo getPackageInfo(String wanted, int flags) throws NameNotFoundException {
    if (!name.equals(wanted)) {
      throw new NameNotFoundException();
    }
    PackageInfo info = new PackageInfo();
    info.applicationInfo.sourceDir = apk.getPath();
    info.lastUpdateTime = apk.lastModified();
    return info;
  }

  /** A stand-in. */
  public static final class NameNotFoundException extends Exception {
    private static final long serialVersionUID = 1L;
  }
}
