package android.content.pm;

/** A stand-in. */
public final class PackageInfo {
  public final ApplicationInfo applicationInfo = new ApplicationInfo();
  public long lastUpdateTime;
}
