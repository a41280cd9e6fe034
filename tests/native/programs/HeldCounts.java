package sdkgen.tests;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import sdkgen.verified.*;

/** What a soak prints after each round. */
final class HeldCounts {
  private HeldCounts() {}

  static String now() throws Exception {
    // The reaper has no way to say that it is done, so wait until it frees nothing more.
    long handles = Long.MAX_VALUE;
    for (long before = 0; before != handles; handles = nativeHandles()) {
      before = handles;
      Runtime.getRuntime().gc();
      Thread.sleep(20);
    }
    int[] references = VmCounts.references();
    Runtime.getRuntime().gc();
    long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    return String.format(
        "native_handles=%d global_references=%d weak_references=%d java_heap_kib=%d",
        handles, references[0], references[1], heap / 1024);
  }

  /** Fills the table's vacant slots until it has to add one, whose generation is 1. */
  private static long nativeHandles() throws Exception {
    Field field = NativeResource.class.getDeclaredField("handle");
    field.setAccessible(true);
    List<Value> fillers = new ArrayList<>();
    try (Value first = Float32Tensor.allocate()) {
      for (Value last = first; ; fillers.add(last = first.share())) {
        long handle = field.getLong(last);
        if (handle >>> 32 == 1) {
          return (int) handle - fillers.size();
        }
      }
    } finally {
      fillers.forEach(Value::close);
    }
  }
}
