package sdkgen.runtime;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps alive the buffers that native memory points into. A JNI global reference would do, but
 * Android aborts a process that holds more than 51,200 of them.
 */
final class Anchors {
  private static final Map<Long, Object> HELD = new ConcurrentHashMap<>();

  private Anchors() {}

  static void hold(long key, Object buffer) {
    HELD.put(key, buffer);
  }

  static void letGo(long key) {
    HELD.remove(key);
  }
}
