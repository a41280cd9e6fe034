import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import sdkgen.verified.*;

/**
 * One launch of an app. It takes a cache folder, a model's path and steps, such as "run=64". After
 * each step it prints what the kernel has counted since the start, the report and the last result.
 */
public final class Steps {
  private final LoadOptions options = new LoadOptions().intraOpThreads(1);
  private final List<Layers.Outputs> kept = new ArrayList<>();
  private final File cache;
  private final String path;
  private ModelSource source;
  private Layers model;
  private float[] result = {};
  private volatile long peak;
  /** How long the packing went on after the load, as a multiple of the first run's time. */
  private float packingLasted;

  private Steps(String cache, String path) {
    this.path = path;
    this.cache = new File(cache);
    options.cacheFolder(this.cache);
    source = ModelSource.path(path);
  }

  public static void main(String[] arguments) throws Exception {
    ModelRuntime.version();
    Steps app = new Steps(arguments[0], arguments[1]);
    Thread sampler = new Thread(app::watchPeak);
    sampler.setDaemon(true);
    sampler.start();
    long baseline = privateBytes();
    long written = counter("io", "write_bytes:");
    for (String step : Arrays.copyOfRange(arguments, 2, arguments.length)) {
      String[] words = (step + "=0").split("=");
      String error = "";
      try {
        app.take(words[0], words[1]);
      } catch (ModelException failure) {
        error = failure.getCode().toString();
      }
      StringBuilder line = new StringBuilder("step\t" + step + "\t" + error);
      line.append("\t" + (privateBytes() - baseline) + "\t" + (app.peak - baseline));
      line.append("\t" + (counter("io", "write_bytes:") - written) + "\t" + Arrays.toString(app.result));
      if (app.model != null) {
        LoadReport report = app.model.loadReport();
        line.append("\t" + report.getWeights() + "\t" + report.isPacking() + "\t" + report.getMappedBytes());
        line.append("\t" + report.getCopiedBytes() + "\t" + report.getCacheWrittenBytes() + "\t" + report.getNotes());
      }
      System.out.println(line);
    }
  }

  private void take(String step, String value) throws Exception {
    switch (step) {
      case "weights": options.weights(WeightsMode.valueOf(value)); break;
      case "budget": options.cacheBudget(Long.parseLong(value)); break;
      case "no-arena": options.arena(false); break;
      case "background": options.packInBackground(true); break;
      case "buffer": source = ModelSource.buffer(read()); break;
      case "stream": source = ModelSource.stream(new FileInputStream(path)); break;
      case "load": model = Layers.load(source, options); break;
      case "run": run(Integer.parseInt(value), new RunOptions()).close(); break;
      case "load-and-run": loadAndRun(Integer.parseInt(value)); break;
      case "packing-lasted": result = new float[] {packingLasted}; break;
      case "keep-large": kept.add(run(64, new RunOptions())); break;
      case "shrink": run(Integer.parseInt(value), new RunOptions().config("memory.enable_memory_arena_shrinkage", "cpu:0")).close(); break;
      case "misshape": model.run(Float32Tensor.allocate(1, 255)); break;
      case "read-kept": result = Arrays.copyOf(kept.get(0).y().toArray(), 256); break;
      case "trim": ModelRuntime.trimMemory(); break;
      case "close": model.close(); break;
      case "delete": Files.delete(Paths.get(path)); break;
      case "cache-size": result = new float[] {ModelCache.size(cache)}; break;
      case "cache-reaches":
        while (ModelCache.size(cache) < Long.parseLong(value)) {
          Thread.sleep(1);
        }
        break;
      case "small-runs":
        for (int count = Integer.parseInt(value); count > 0; count--) {
          run(1, new RunOptions()).close();
        }
        break;
      case "grow":
        for (int rows = 1; rows <= Integer.parseInt(value); rows += 3) {
          run(rows, new RunOptions()).close();
        }
        break;
      case "settle": settle(); break;
      case "cancelled-run":
        Cancellation cancellation = new Cancellation();
        cancellation.cancel();
        run(1, new RunOptions().cancellation(cancellation));
        break;
      default: throw new IllegalArgumentException(step);
    }
  }

  /** Returns the time at which the packing was over. */
  private long settle() throws InterruptedException {
    while (model.loadReport().isPacking()) {
      Thread.sleep(2);
    }
    return System.nanoTime();
  }

  private void loadAndRun(int rows) throws Exception {
    FutureTask<Long> packed = new FutureTask<>(this::settle);
    // The input comes first, so that the packing gets no head start.
    try (Float32Tensor x = input(rows)) {
      model = Layers.load(source, options);
      long start = System.nanoTime();
      new Thread(packed).start();
      run(x, new RunOptions()).close();
      float ran = System.nanoTime() - start;
      packingLasted = (packed.get() - start) / ran;
    }
  }

  private ByteBuffer read() throws IOException {
    try (FileChannel file = FileChannel.open(Paths.get(path))) {
      ByteBuffer bytes = ByteBuffer.allocateDirect((int) file.size());
      while (bytes.hasRemaining()) {
        file.read(bytes);
      }
      ((java.nio.Buffer) bytes).flip();
      return bytes;
    }
  }

  private static Float32Tensor input(int rows) {
    Float32Tensor x = Float32Tensor.allocate(rows, 256);
    for (int column = 0; column < 256; column++) {
      x.borrowedBuffer().put(column, column / 256f);
    }
    return x;
  }

  private Layers.Outputs run(int rows, RunOptions how) {
    try (Float32Tensor x = input(rows)) {
      return run(x, how);
    }
  }

  private Layers.Outputs run(Float32Tensor x, RunOptions how) {
    Layers.Outputs outputs = model.run(new Layers.Inputs().x(x), how);
    result = new float[256];
    outputs.y().borrowedBuffer().get(result);
    return outputs;
  }

  private void watchPeak() {
    while (true) {
      peak = Math.max(peak, privateBytes());
      java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
    }
  }

  private static long privateBytes() {
    return 1024 * (counter("status", "RssAnon:") + counter("status", "RssShmem:"));
  }

  private static long counter(String file, String name) {
    try (FileInputStream stream = new FileInputStream("/proc/self/" + file)) {
      byte[] bytes = new byte[2048];
      String text = new String(bytes, 0, stream.read(bytes), "US-ASCII");
      int start = text.indexOf(name) + name.length();
      return Long.parseLong(text.substring(start, text.indexOf('\n', start)).replace("kB", "").trim());
    } catch (IOException failure) {
      throw new java.io.UncheckedIOException(failure);
    }
  }
}
