package sdkgen.runtime;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;

/**
 * Frees what was never closed. {@code java.lang.ref.Cleaner} would need Android 13.
 *
 * <p>The collector cannot see native memory, so this asks for a collection when the open resources
 * have grown by a quarter of what survived the last one, and by at least {@link #LEAST_GROWTH}.
 */
final class Reaper {
  private static final long LEAST_GROWTH = 64 << 20;

  /** What any resource counts for, so that a flood of small ones is collected too. */
  private static final long LEAST_WEIGHT = 1 << 10;

  private static final ReferenceQueue<NativeResource> COLLECTED = new ReferenceQueue<>();

  /** The head of a ring that keeps the entries of open resources reachable. It is also the lock. */
  private static final Entry OPEN = new Entry(null, 0);

  private static long openWeight;

  /** What was open at the last collection that this asked for, less what was reaped since. */
  private static long survivingWeight;

  static {
    Thread thread = new Thread(Reaper::reap, "sdkgen.runtime reaper");
    thread.setDaemon(true);
    thread.start();
  }

  private Reaper() {}

  static Entry watch(NativeResource resource) {
    Entry entry = new Entry(resource, resource.handle);
    Entry older;
    synchronized (OPEN) {
      older = OPEN.next;
      entry.previous = OPEN;
      entry.next = older;
      older.previous = entry;
      OPEN.next = entry;
      if (older == OPEN || older.weight > 0) {
        return entry;
      }
    }
    // Weighing takes time, which a result that is closed before the next one is made never costs.
    older.weigh();
    if (hasGrown()) {
      collect();
    }
    return entry;
  }

  private static boolean hasGrown() {
    synchronized (OPEN) {
      return openWeight - survivingWeight > Math.max(LEAST_GROWTH, survivingWeight / 4);
    }
  }

  /** On the threads that allocate, so that they cannot outrun the reaper's. */
  private static synchronized void collect() {
    for (Entry entry; (entry = (Entry) COLLECTED.poll()) != null; ) {
      entry.release(true);
    }
    if (hasGrown()) {
      synchronized (OPEN) {
        survivingWeight = openWeight;
      }
      // Android may ignore System.gc().
      Runtime.getRuntime().gc();
    }
  }

  private static void reap() {
    while (true) {
      try {
        ((Entry) COLLECTED.remove()).release(true);
      } catch (InterruptedException ignored) {
        // The thread serves the whole process, so nobody's interrupt ends it.
      }
    }
  }

  static final class Entry extends PhantomReference<NativeResource> {
    private final long handle;
    private Entry previous = this;
    private Entry next = this;

    /** Zero unless the resource is open and has been weighed. */
    private long weight;

    Entry(NativeResource resource, long handle) {
      super(resource, COLLECTED);
      this.handle = handle;
    }

    private void weigh() {
      long found = LEAST_WEIGHT + Native.weight(handle);
      synchronized (OPEN) {
        if (next != this) {
          openWeight += found - weight;
          weight = found;
        }
      }
    }

    void release(boolean wasCollected) {
      synchronized (OPEN) {
        previous.next = next;
        next.previous = previous;
        previous = this;
        next = this;
        openWeight -= weight;
        if (wasCollected) {
          survivingWeight = Math.max(0, survivingWeight - weight);
        }
        weight = 0;
      }
      Native.release(handle);
    }
  }
}
