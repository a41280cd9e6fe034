package sdkgen.runner;

import java.io.File;

/**
 * Measures one contender's life in this fresh process. After the contender's own arguments it takes
 * the model's file, and the numbers of batches and of runs in each.
 */
public final class Measure {
  private Measure() {}

  public static void main(String[] arguments) throws Exception {
    Contender contender = Contender.of(arguments);

    MemorySampler memory = new MemorySampler();
    boolean isWatched = Contender.isWatched();
    if (!isWatched) {
      memory.stop();
    }
    long start = System.nanoTime();
    contender.load(new File(arguments[3]));
    long loaded = System.nanoTime();
    long loadPeak = memory.privatePeak();
    float first = contender.runAndRead();
    long ran = System.nanoTime();
    contender.settle();
    if (isWatched) {
      memory.stop();
    }

    int runs = Integer.parseInt(arguments[5]);
    double best = Double.MAX_VALUE;
    for (int batch = Integer.parseInt(arguments[4]); batch > 0; batch--) {
      long before = System.nanoTime();
      for (int run = 0; run < runs; run++) {
        contender.run();
      }
      best = Math.min(best, (double) (System.nanoTime() - before) / runs);
    }
    contender.close();
    long left = memory.privateNow();
    System.out.println(
        (loaded - start) + " " + (ran - start) + " " + best + " " + loadPeak + " " + memory.privatePeak() + " " + left + " " + first);
  }
}
