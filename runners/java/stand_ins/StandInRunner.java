package sdkgen.runner;

import android.content.Context;
import java.io.File;
import java.io.IOException;
import sdkgen.runtime.ModelSource;

/** Runs the Android SDK on a desktop VM, where stand-ins take the place of {@code android.*}. */
public final class StandInRunner extends Sources {
  private final Context context = new Context(new File("app.apk"));

  /** Takes the arguments of {@link Runner#main}. */
  public static void main(String[] arguments) throws IOException {
    Runner.runAll(arguments, new StandInRunner());
    System.exit(0);
  }

  @Override
  boolean findsWeightsItself(String kind) {
    return kind.endsWith("asset") || super.findsWeightsItself(kind);
  }

  @Override
  ModelSource of(String kind, File folder, String name) throws IOException {
    switch (kind) {
      case "asset":
      case "compressed-asset":
        return ModelSource.asset(context, name);
      case "content-uri":
        return ModelSource.uri(context, context.getContentResolver().share(new File(folder, name)));
      default:
        return super.of(kind, folder, name);
    }
  }
}
