package android.app;

import android.content.Context;
import android.os.Bundle;

/** A stand-in that prints its result as {@code am instrument -w -r} does. */
public class Instrumentation {
  private Context context;

  /** Not in Android, where the app's main thread does this. */
  public final void attach(Context target) {
    context = target;
  }

  public void onCreate(Bundle arguments) {}

  public void start() {
    new Thread(this::onStart, "Instr: " + getClass().getName()).start();
  }

  public void onStart() {}

  public Context getTargetContext() {
    return context;
  }

  public void finish(int code, Bundle results) {
    for (String key : results.keySet()) {
      System.out.println("INSTRUMENTATION_RESULT: " + key + "=" + results.getString(key));
    }
    System.out.println("INSTRUMENTATION_CODE: " + code);
    System.exit(0);
  }
}
