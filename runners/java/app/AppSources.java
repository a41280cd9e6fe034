package sdkgen.runner;

import android.content.Context;
import android.net.Uri;
import java.io.File;
import java.io.IOException;
import sdkgen.runtime.ModelSource;

/** Adds the sources that only an installed app has. */
final class AppSources extends Sources {
  private final Context context;

  AppSources(Context context) {
    this.context = context;
  }

  @Override
  boolean findsWeightsItself(String kind) {
    return kind.endsWith("asset") || super.findsWeightsItself(kind);
  }

  @Override
  ModelSource of(String kind, File folder, String name) throws IOException {
    // An asset has the path that its unpacked copy would have inside the app's folder.
    String root = context.getFilesDir().getCanonicalPath();
    String path = new File(folder, name).getCanonicalPath().substring(root.length() + 1);
    switch (kind) {
      case "asset":
      case "compressed-asset":
        return ModelSource.asset(context, path);
      case "content-uri":
        String uri = "content://" + context.getPackageName() + "/" + Uri.encode(path, "/");
        return ModelSource.uri(context, Uri.parse(uri));
      default:
        return super.of(kind, folder, name);
    }
  }
}
