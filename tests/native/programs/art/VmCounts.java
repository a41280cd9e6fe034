package sdkgen.tests;

/** What ART says about itself. */
public final class VmCounts {
  static {
    System.loadLibrary("vm_counts");
  }

  private VmCounts() {}

  /** The numbers of JNI's global and weak references. */
  public static native int[] references();

  public static long collections() throws ReflectiveOperationException {
    Object count =
        Class.forName("dalvik.system.VMDebug")
            .getMethod("getRuntimeStat", String.class)
            .invoke(null, "art.gc.gc-count");
    return Long.parseLong((String) count);
  }
}
