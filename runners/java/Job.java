package sdkgen.runner;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lines of {@code key=value}, ended by a blank line. A key may repeat. */
final class Job {
  private final Map<String, List<String>> values = new HashMap<>();
  private final File folder;

  private Job(File folder) {
    this.folder = folder;
  }

  static List<Job> readAll(File file) throws IOException {
    List<Job> jobs = new ArrayList<>();
    File folder = file.getAbsoluteFile().getParentFile();
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(new FileInputStream(file), StandardCharsets.UTF_8))) {
      Job job = new Job(folder);
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.isEmpty()) {
          jobs.add(job);
          job = new Job(folder);
        } else {
          String[] pair = line.split("=", 2);
          job.getAll(pair[0]).add(pair[1]);
        }
      }
    }
    return jobs;
  }

  String get(String key) {
    return getAll(key).get(0);
  }

  /** Zero if the key is absent. */
  int getCount(String key) {
    return getAll(key).isEmpty() ? 0 : Integer.parseInt(get(key));
  }

  File getFile(String key) {
    return getFiles(key).get(0);
  }

  List<File> getFiles(String key) {
    List<File> files = new ArrayList<>();
    for (String path : getAll(key)) {
      files.add(resolve(path));
    }
    return files;
  }

  /** A relative path starts beside the file of jobs, since an app cannot change its folder. */
  File resolve(String path) {
    return new File(path).isAbsolute() ? new File(path) : new File(folder, path);
  }

  List<String> getAll(String key) {
    return values.computeIfAbsent(key, absent -> new ArrayList<>());
  }
}
