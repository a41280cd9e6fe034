package sdkgen.runner;

import android.app.Activity;
import android.app.Instrumentation;
import android.content.Context;
import android.os.Bundle;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Does the harness's jobs inside an installed app, under that app's heap limit and sandbox. */
public final class RunnerInstrumentation extends Instrumentation {
  private Bundle arguments;

  @Override
  public void onCreate(Bundle arguments) {
    super.onCreate(arguments);
    this.arguments = arguments;
    start();
  }

  @Override
  public void onStart() {
    Bundle results = new Bundle();
    try {
      Context context = getTargetContext();
      unpackAssets(context);
      Runner.runAll(
          new File(context.getFilesDir(), arguments.getString("jobs")),
          new File(context.getFilesDir(), arguments.getString("results")),
          new AppSources(context));
    } catch (Throwable failure) {
      failure.printStackTrace();
      results.putString("error", failure.toString());
    }
    finish(results.isEmpty() ? Activity.RESULT_OK : Activity.RESULT_CANCELED, results);
  }

  private static void unpackAssets(Context context) throws IOException {
    try (BufferedReader names =
        new BufferedReader(
            new InputStreamReader(
                context.getAssets().open("unpack.txt"), StandardCharsets.UTF_8))) {
      for (String name = names.readLine(); name != null; name = names.readLine()) {
        unpack(context, name);
      }
    }
  }

  private static void unpack(Context context, String name) throws IOException {
    File file = new File(context.getFilesDir(), name);
    // A second launch must find the model as the first left it, or its cache would be stale.
    if (file.exists()) {
      return;
    }
    file.getParentFile().mkdirs();
    byte[] buffer = new byte[1 << 16];
    try (InputStream asset = context.getAssets().open(name);
        OutputStream copy = new FileOutputStream(file)) {
      for (int count = asset.read(buffer); count >= 0; count = asset.read(buffer)) {
        copy.write(buffer, 0, count);
      }
    }
  }
}
