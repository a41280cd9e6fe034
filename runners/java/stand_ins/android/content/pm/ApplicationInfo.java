package android.content.pm;

/** A stand-in. */
public final class ApplicationInfo {
  public String sourceDir;
}
