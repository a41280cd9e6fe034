import com.googlecode.d2j.dex.Dex2jar;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Stands in for dex2oat: turns an archive's real dex into classes that a desktop VM can run. */
public final class Installer {
  private Installer() {}

  /** Takes a jar or APK, and a folder for its native libraries. Prints the path of the classes. */
  public static void main(String[] arguments) throws Exception {
    try (ZipFile archive = new ZipFile(arguments[0])) {
      for (ZipEntry entry : Collections.list(archive.entries())) {
        if (entry.getName().matches("lib/x86_64/lib[^/]*\\.so")) {
          Path library = Paths.get(arguments[1]).resolve(Paths.get(entry.getName()).getFileName());
          Files.copy(archive.getInputStream(entry), library);
        }
      }
      ZipEntry dex = archive.getEntry("classes.dex");
      Path cache = Files.createDirectories(Paths.get("/data/dalvik-cache"));
      Path classes = cache.resolve(dex.getCrc() + ".jar");
      if (!Files.exists(classes)) {
        Path partial = Files.createTempDirectory(cache, null).resolve("classes.jar");
        try (InputStream code = archive.getInputStream(dex)) {
          Dex2jar.from(code).computeFrames(true).to(partial);
        }
        Files.move(partial, classes, StandardCopyOption.REPLACE_EXISTING);
      }
      System.out.println(classes);
    }
  }
}
