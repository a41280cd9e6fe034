import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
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
      String[] words = order.split(" ", 2);
      long start = System.nanoTime();
      if (model == null) {
        model =
            Subject.load(
                ModelSource.file(new File(arguments[0], "model.onnx")),
                Subject.defaultOptions()
                    .intraOpThreads(Integer.parseInt(arguments[1]))
                    .cacheFolder(new File(arguments[2])));
      }
      long[] firstText = {0};
      GenerationResult result =
          model
              .complete(words[1], new GenerationOptions().maxTokens(Integer.parseInt(words[0])))
              .collect(piece -> firstText[0] = firstText[0] > 0 ? firstText[0] : System.nanoTime());
      System.out.printf(
          "%s %s %d %d%n",
          (firstText[0] - start) / 1e6,
          result.getTokensPerSecond(),
          result.getPromptTokens().length,
          result.getGeneratedTokens().length);
    }
  }
}
