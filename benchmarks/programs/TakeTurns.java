package sdkgen.runner;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import sdkgen.verified.Int64Tensor;

/**
 * Works only when it is told to, so that two contenders can take short turns on a machine whose
 * speed drifts. A line of input is "run" or "decode" with a count. Its answer has the nanoseconds
 * that this took, and the peak of private memory so far.
 */
public final class TakeTurns {
  private TakeTurns() {}

  public static void main(String[] arguments) throws Exception {
    Contender contender = Contender.of(arguments);
    MemorySampler memory = new MemorySampler();
    if (!Contender.isWatched()) {
      memory.stop();
    }
    contender.load(new File(arguments[3]));
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    long[] mask = new long[1 << 12];
    Arrays.fill(mask, 1);
    int position = 0;
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      long before = System.nanoTime();
      for (int count = Integer.parseInt(order.split(" ")[1]); count > 0; count--) {
        if (order.startsWith("run")) {
          contender.run();
          continue;
        }
        try (Int64Tensor token = Int64Tensor.of(new long[] {100 + position}, 1, 1);
            Int64Tensor place = Int64Tensor.of(new long[] {position++}, 1, 1);
            Int64Tensor seen = Int64Tensor.allocate(1, position)) {
          seen.borrowedBuffer().put(mask, 0, position);
          contender.set("input_ids", token);
          contender.set("position_ids", place);
          contender.set("attention_mask", seen);
          contender.decode();
        }
      }
      System.out.println((System.nanoTime() - before) + " " + memory.privatePeak());
    }
  }
}
