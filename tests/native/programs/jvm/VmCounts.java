package sdkgen.tests;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** What OpenJDK says about itself. */
public final class VmCounts {
  private VmCounts() {}

  /** The numbers of JNI's global and weak references. */
  public static int[] references() throws JMException {
    Object threads =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    String[] counts =
        ((String) threads)
            .replaceAll("(?s).*JNI global refs: (\\d+), weak refs: (\\d+).*", "$1 $2")
            .split(" ");
    return new int[] {Integer.parseInt(counts[0]), Integer.parseInt(counts[1])};
  }

  public static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
