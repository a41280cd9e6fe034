package sdkgen.runner;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Watches memory from its creation on. It allocates nothing, which would show in its figures. */
final class MemorySampler {
  private static final File STATUS = new File("/proc/self/status");

  /** VmHWM would count mapped weights, which the system can drop at any time. */
  private static final String[] PRIVATE_FIELDS = {"RssAnon:", "RssShmem:", "VmSwap:"};

  private static final long INTERVAL_NANOS = 1_000_000;
  private static final int SLOTS = 128;

  private final byte[] text = new byte[4096];
  private final long[] slotPeaks = new long[SLOTS];
  private final long start = System.nanoTime();
  private final RandomAccessFile status;
  private final Thread thread = new Thread(this::watch, "memory sampler");
  private final long baseline;
  private volatile boolean stopped;
  private long slotNanos = INTERVAL_NANOS;
  private int lastSlot;
  private long lastBytes;
  private volatile long privatePeak;
  private long javaHeapPeak;

  MemorySampler() throws IOException {
    status = STATUS.exists() ? new RandomAccessFile(STATUS, "r") : null;
    baseline = privateBytes(status);
    thread.setDaemon(true);
    thread.start();
  }

  void stop() throws InterruptedException, IOException {
    stopped = true;
    thread.join();
    sample();
    if (status != null) {
      status.close();
    }
  }

  /** Kernels before 4.5 do not list RssAnon. */
  boolean seesPrivateMemory() {
    return baseline > 0;
  }

  long privatePeak() {
    return privatePeak;
  }

  /** What the process holds above its starting level. */
  long privateNow() throws IOException {
    try (RandomAccessFile reopened = new RandomAccessFile(STATUS, "r")) {
      return Math.max(0, privateBytes(reopened) - baseline);
    }
  }

  /** For equal stretches of time, the start in milliseconds and the peak of private bytes. */
  List<String> timeline() {
    List<String> samples = new ArrayList<>();
    for (int slot = 0; slot <= lastSlot; slot++) {
      samples.add(slot * slotNanos / 1_000_000 + " " + slotPeaks[slot]);
    }
    return samples;
  }

  long javaHeapPeak() {
    return javaHeapPeak;
  }

  private void watch() {
    while (!stopped) {
      sample();
      LockSupport.parkNanos(INTERVAL_NANOS);
    }
  }

  private void sample() {
    Runtime runtime = Runtime.getRuntime();
    javaHeapPeak = Math.max(javaHeapPeak, runtime.totalMemory() - runtime.freeMemory());
    long bytes = Math.max(0, privateBytes(status) - baseline);
    privatePeak = Math.max(privatePeak, bytes);
    addToTimeline(System.nanoTime() - start, bytes);
  }

  private void addToTimeline(long nanos, long bytes) {
    while (nanos / slotNanos >= SLOTS) {
      for (int slot = 0; slot < SLOTS; slot++) {
        slotPeaks[slot] =
            slot < SLOTS / 2 ? Math.max(slotPeaks[2 * slot], slotPeaks[2 * slot + 1]) : 0;
      }
      lastSlot /= 2;
      slotNanos *= 2;
    }
    while (lastSlot < nanos / slotNanos) {
      slotPeaks[lastSlot] = Math.max(slotPeaks[lastSlot], lastBytes);
      lastSlot++;
    }
    slotPeaks[lastSlot] = Math.max(slotPeaks[lastSlot], bytes);
    lastBytes = bytes;
  }

  private synchronized long privateBytes(RandomAccessFile file) {
    if (file == null) {
      return 0;
    }
    try {
      file.seek(0);
      int length = file.read(text);
      if (kibibytes(PRIVATE_FIELDS[0], length) == 0) {
        return 0;
      }
      long total = 0;
      for (String field : PRIVATE_FIELDS) {
        total += kibibytes(field, length);
      }
      return total * 1024;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private long kibibytes(String field, int length) {
    int at = 0;
    for (int matched = 0; at < length && matched < field.length(); at++) {
      matched = text[at] == field.charAt(matched) ? matched + 1 : 0;
    }
    long number = 0;
    for (; at < length && text[at] != '\n'; at++) {
      if (text[at] >= '0' && text[at] <= '9') {
        number = number * 10 + text[at] - '0';
      }
    }
    return number;
  }
}
