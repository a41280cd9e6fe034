package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.junit.Test;
import sdkgen.verified.*;

public final class AllocationTest {
  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final String[] pieces = new String[300];
  private final long[] allocatedAt = new long[300];
  private int count;

  private long allocated() {
    return threads.getThreadAllocatedBytes(Thread.currentThread().getId());
  }

  /** A string and its array, with one byte for each character if all are Latin-1. */
  private static long sizeOf(String text) {
    int width = text.chars().allMatch(unit -> unit < 256) ? 1 : 2;
    return 24 + 16 + (width * text.length() + 7) / 8 * 8;
  }

  @Test
  public void aTokenAllocatesOnlyItsString() {
    allocated();
    try (Writer writer = Writer.load(source("writer"))) {
      writer
          .complete("Once", new GenerationOptions().seed(1))
          .collect(
              piece -> {
                pieces[count] = piece;
                allocatedAt[count++] = allocated();
              });
    }

    assertTrue(count > 100);
    for (int i = 1; i < count; i++) {
      assertEquals("piece " + i, sizeOf(pieces[i]), allocatedAt[i] - allocatedAt[i - 1]);
    }
  }
}
