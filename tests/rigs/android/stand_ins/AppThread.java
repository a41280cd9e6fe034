import android.app.Instrumentation;
import android.content.ContentProvider;
import android.content.Context;
import android.os.Bundle;
import java.io.File;

/** Stands in for an app's main thread, which starts its provider and then its instrumentation. */
public final class AppThread {
  private AppThread() {}

  /** Takes the package, the instrumentation, the provider, its authority, then keys and values. */
  public static void main(String[] arguments) throws Exception {
    String name = arguments[0];
    File apk = new File("/data/app/" + name + "/base.apk");
    Context context = new Context(apk, name, new File("/data/data/" + name + "/files"));
    context.addProvider(arguments[3], create(arguments[2], ContentProvider.class));
    Bundle extras = new Bundle();
    for (int at = 4; at < arguments.length; at += 2) {
      extras.putString(arguments[at], arguments[at + 1]);
    }
    Instrumentation instrumentation = create(arguments[1], Instrumentation.class);
    instrumentation.attach(context);
    instrumentation.onCreate(extras);
  }

  private static <T> T create(String name, Class<T> type) throws Exception {
    return Class.forName(name).asSubclass(type).getConstructor().newInstance();
  }
}
