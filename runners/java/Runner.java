package sdkgen.runner;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import sdkgen.runtime.LoadOptions;
import sdkgen.runtime.LoadReport;
import sdkgen.runtime.Model;
import sdkgen.runtime.ModelException;
import sdkgen.runtime.ModelOutputs;
import sdkgen.runtime.ModelRuntime;
import sdkgen.runtime.ModelSource;
import sdkgen.runtime.Provider;
import sdkgen.runtime.Value;
import sdkgen.runtime.WeightsMode;

/** Does the harness's jobs through the generated API, and writes down what happened. */
public final class Runner {
  private final Sources sources;
  private final PrintWriter results;

  private Runner(Sources sources, PrintWriter results) {
    this.sources = sources;
    this.results = results;
  }

  /** Takes the folder of native libraries, the file of jobs and the file for the results. */
  public static void main(String[] arguments) {
    try {
      runAll(arguments, new Sources());
    } catch (Throwable failure) {
      // Android answers an uncaught exception with SIGKILL, which would look like a memory kill.
      failure.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  static void runAll(String[] arguments, Sources sources) throws IOException {
    ModelRuntime.setLibraryFolder(new File(arguments[0]));
    runAll(new File(arguments[1]), new File(arguments[2]), sources);
  }

  static void runAll(File jobs, File resultFile, Sources sources) throws IOException {
    try (PrintWriter results =
        new PrintWriter(
            new OutputStreamWriter(new FileOutputStream(resultFile), StandardCharsets.UTF_8))) {
      Runner runner = new Runner(sources, results);
      for (Job job : Job.readAll(jobs)) {
        runner.attempt(job);
        // A blank line ends a result, so the harness can tell which job a crash belongs to.
        results.println();
        results.flush();
      }
    }
  }

  private void attempt(Job job) {
    try {
      perform(job);
    } catch (ModelException failure) {
      record("error_code", failure.getCode().getNumber());
      record("error", failure.getMessage());
    } catch (Throwable failure) {
      record("error", failure);
      failure.printStackTrace();
    }
  }

  private void perform(Job job) throws Exception {
    Driver driver = Drivers.of(job.get("model"));
    Value[] inputs = ValueFile.read(job.getFile("inputs"));
    record("runtime", ModelRuntime.version());
    record("java_heap_limit_bytes", Runtime.getRuntime().maxMemory());

    MemorySampler memory = loadCold(job, driver, inputs);
    for (int load = job.getCount("warm_loads"); load > 0; load--) {
      loadWarm(job, driver, inputs);
    }
    if (memory.seesPrivateMemory()) {
      record("retained_bytes", memory.privateNow());
    }
  }

  /** Returns the sampler that watched it, stopped. */
  private MemorySampler loadCold(Job job, Driver driver, Value[] inputs) throws Exception {
    ModelSource source = sources.of(job);
    LoadOptions options = optionsOf(job, driver);
    MemorySampler memory = new MemorySampler();
    long start = System.nanoTime();
    try (Model model = driver.load(source, options)) {
      record("load_ms", millisSince(start));
      recordReport(model.loadReport());
      start = System.nanoTime();
      try (ModelOutputs outputs = driver.run(model, inputs)) {
        record("first_run_ms", millisSince(start));
        ValueFile.write(job.getFile("outputs"), driver.values(outputs));
      }
      for (int run = job.getCount("runs"); run > 0; run--) {
        start = System.nanoTime();
        driver.run(model, inputs).close();
        record("run_ms", millisSince(start));
      }
    } finally {
      memory.stop();
      recordMemory(memory);
    }
    return memory;
  }

  private void loadWarm(Job job, Driver driver, Value[] inputs) throws IOException {
    ModelSource source = sources.of(job);
    long start = System.nanoTime();
    try (Model model = driver.load(source, optionsOf(job, driver))) {
      record("warm_load_ms", millisSince(start));
      driver.run(model, inputs).close();
    }
  }

  private void recordMemory(MemorySampler memory) {
    record("java_heap_peak_bytes", memory.javaHeapPeak());
    if (memory.seesPrivateMemory()) {
      record("private_peak_bytes", memory.privatePeak());
      for (String sample : memory.timeline()) {
        record("memory", sample);
      }
    }
  }

  private static LoadOptions optionsOf(Job job, Driver driver) {
    LoadOptions options =
        driver
            .defaultOptions()
            .weights(WeightsMode.values()[Integer.parseInt(job.get("weights"))])
            .cacheFolder(job.getFile("cache"));
    for (String provider : job.getAll("provider")) {
      options.provider(Provider.named(provider));
    }
    return options;
  }

  private void recordReport(LoadReport report) {
    record("weights", report.getWeights().ordinal());
    record("route", report.getRoute().ordinal());
    record("mapped_bytes", report.getMappedBytes());
    record("copied_bytes", report.getCopiedBytes());
    record("cached_bytes", report.getCachedBytes());
    for (String provider : report.getProviders()) {
      record("provider", provider);
    }
    for (String note : report.getNotes()) {
      record("note", note);
    }
  }

  private void record(String key, Object value) {
    results.println(key + "=" + String.valueOf(value).replace('\n', ' '));
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
