package sdkgen.runner;

import android.content.ContentResolver;
import android.content.Context;
import android.net.Uri;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Paths;
import sdkgen.runtime.ModelRuntime;
import sdkgen.runtime.SdkgenPackage;

/** An app that is installed from app.apk. Each line of uris.txt is a URI, a space and its file. */
final class StandInApp {
  private StandInApp() {}

  static void start() throws Exception {
    Context context = new Context(new File("app.apk"));
    ContentResolver resolver = context.getContentResolver();
    for (String line : Files.readAllLines(Paths.get("uris.txt"))) {
      String[] words = line.split(" ", 2);
      resolver.share(Uri.parse(words[0]), new File(words[1]));
    }
    ModelRuntime.setLibraryFolder(new File("lib"));
    new SdkgenPackage(context);
  }
}
