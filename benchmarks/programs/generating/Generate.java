import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import sdkgen.verified.GenerationOptions;
import sdkgen.verified.GenerationResult;
import sdkgen.verified.ModelRuntime;
import sdkgen.verified.ModelSource;
import sdkgen.verified.Subject;

/** The SDK's side of benchmarks/generating.py, which describes the lines. */
public final class Generate {
  private Generate() {}

  public static void main(String[] arguments) throws Exception {
    BufferedReader orders =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.out.println(ModelRuntime.version());
    Subject model = null;
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      String[] words = order.split(" ", 3);
      Clock clock = new Clock(Integer.parseInt(words[1]), orders);
      if (model == null) {
        model =
            Subject.load(
                ModelSource.file(new File(arguments[0], "model.onnx")),
                Subject.defaultOptions()
                    .intraOpThreads(Integer.parseInt(arguments[1]))
                    .cacheFolder(new File(arguments[2])));
      }
      GenerationResult result =
          model
              .complete(words[2], new GenerationOptions().maxTokens(Integer.parseInt(words[0])))
              .collect(piece -> clock.countPiece());
      int count = result.getGeneratedTokens().length;
      System.out.printf(
          "%s %s %d %d%n",
          clock.untilFirst / 1e6,
          (count - 1) * 1e9 / Math.max(1, clock.afterFirst),
          result.getPromptTokens().length,
          count);
    }
  }

  /** Counts nanoseconds, but not while it waits for its turn. */
  private static final class Clock {
    private final int turn;
    private final BufferedReader orders;
    private long start = System.nanoTime();
    private int pieces;
    long untilFirst;
    long afterFirst;

    Clock(int turn, BufferedReader orders) {
      this.turn = turn;
      this.orders = orders;
    }

    void countPiece() {
      if (pieces == 0) {
        untilFirst = System.nanoTime() - start;
      } else {
        afterFirst += System.nanoTime() - start;
      }
      if (turn > 0 && pieces % turn == 0) {
        System.out.println("waiting");
        try {
          orders.readLine();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      pieces++;
      start = System.nanoTime();
    }
  }
}
