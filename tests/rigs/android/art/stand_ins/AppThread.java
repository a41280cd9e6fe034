import android.app.Instrumentation;
import android.content.ContentProvider;
import android.content.Context;
import android.os.Bundle;
import dalvik.system.PathClassLoader;
import java.io.File;

/** Stands in for an app's main thread, which starts its provider and then its instrumentation. */
public final class AppThread {
  private AppThread() {}

  /** Takes the package, the instrumentation, the provider, its authority, then keys and values. */
  public static void main(String[] arguments) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          System.exit(1);
        });
    String name = arguments[0];
    File apk = new File("/data/app/" + name + "/base.apk");
    // As in an app, a thread that native code starts does not find the app's classes by name.
    ClassLoader app =
        new PathClassLoader(
            apk.getPath(), apk.getParent() + "/lib", ClassLoader.getSystemClassLoader());
    Context context = new Context(apk, name, new File("/data/data/" + name + "/files"));
    context.addProvider(arguments[3], create(app, arguments[2], ContentProvider.class));
    Bundle extras = new Bundle();
    for (int at = 4; at < arguments.length; at += 2) {
      extras.putString(arguments[at], arguments[at + 1]);
    }
    Instrumentation instrumentation = create(app, arguments[1], Instrumentation.class);
    instrumentation.attach(context);
    instrumentation.onCreate(extras);
    // An app's main thread never returns. If it did, ART would refuse to start more threads.
    Thread.currentThread().join();
  }

  private static <T> T create(ClassLoader app, String name, Class<T> type) throws Exception {
    return app.loadClass(name).asSubclass(type).getConstructor().newInstance();
  }
}
