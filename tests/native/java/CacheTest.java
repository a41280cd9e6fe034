package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.Test;
import sdkgen.verified.*;

public final class CacheTest {
  private static final long WEIGHT_BYTES = 2 << 20;
  private static final double LISTS_BYTES = 4096;

  private final File folder = newFolder();
  private final LoadOptions options = new LoadOptions().cacheFolder(folder);

  public CacheTest() throws IOException {}

  static File largestFile(File folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder.toPath())) {
      return files.map(Path::toFile).max(Comparator.comparing(File::length)).get();
    }
  }

  private int entries() {
    return new File(folder, "model-cache-v2").list((at, name) -> name.startsWith("model")).length;
  }

  private File copyOf(String name, String copy) throws IOException {
    return Files.write(new File(folder, copy).toPath(), bytesOf(name + ".onnx")).toFile();
  }

  private long written(String name) {
    LoadReport report = checkedLoad(name, source(name), options);
    assertEquals(report.toString(), WeightsMode.CACHED, report.getWeights());
    assertTrue(report.toString(), report.getCachedBytes() >= WEIGHT_BYTES);
    return report.getCacheWrittenBytes();
  }

  @Test
  public void laterLoadsWriteNothing() throws IOException {
    assertTrue(written("Layers") >= ModelCache.size(folder));
    FileTime made = Files.getLastModifiedTime(largestFile(folder).toPath());
    assertEquals(0, written("Layers"));
    assertEquals(made, Files.getLastModifiedTime(largestFile(folder).toPath()));
  }

  @Test
  public void otherOptionsGetTheirOwnEntry() {
    written("Layers");
    options.optimization(OptimizationLevel.BASIC);
    assertTrue(written("Layers") > WEIGHT_BYTES);
    assertEquals(2, entries());
  }

  @Test
  public void onlyADamagedPartIsRebuilt() throws IOException {
    written("Layers");
    File part = largestFile(folder);
    long size = part.length();
    try (RandomAccessFile file = new RandomAccessFile(part, "rw")) {
      file.seek(1000);
      file.writeFloat(1000);
    }
    assertEquals(size, written("Layers"), LISTS_BYTES);
    try (RandomAccessFile file = new RandomAccessFile(part, "rw")) {
      file.setLength(10);
    }
    assertEquals(size, written("Layers"), LISTS_BYTES);
    assertEquals(0, written("Layers"));
  }

  @Test
  public void aDamagedOptimizedGraphIsRebuilt() throws IOException {
    written("Layers");
    File graph = largestFile(folder).getParentFile().listFiles((at, n) -> n.startsWith("graph-"))[0];
    String text = new String(Files.readAllBytes(graph.toPath()), StandardCharsets.ISO_8859_1);
    // Still a valid graph, in which the last two layers have swapped their weights.
    int last = text.indexOf("w7");
    String swapped = text.substring(0, last).replace("w6", "w7") + "w6" + text.substring(last + 2);
    Files.write(graph.toPath(), swapped.getBytes(StandardCharsets.ISO_8859_1));
    assertTrue(written("Layers") >= text.length());
    assertEquals(0, written("Layers"));
  }

  @Test
  public void newWeightsUnderTheOldNameSizeAndTimeGiveNewResults() throws IOException {
    Path model = Files.write(new File(folder, "model.onnx").toPath(), bytesOf("Layers.onnx"));
    FileTime time = Files.getLastModifiedTime(model);
    checkedLoad("Layers", ModelSource.file(model.toFile()), options);
    Files.setLastModifiedTime(Files.write(model, bytesOf("OtherLayers.onnx")), time);
    checkedLoad("OtherLayers", ModelSource.file(model.toFile()), options);
  }

  @Test
  public void newBytesFromAnySourceGiveNewResults() throws IOException {
    Path graph = Files.write(new File(folder, "Layers.onnx").toPath(), bytesOf("packed/Layers.onnx"));
    for (String name : new String[] {"Layers", "OtherLayers"}) {
      byte[] bytes = bytesOf(name + ".onnx");
      checkedLoad(name, ModelSource.stream(new ByteArrayInputStream(bytes)), options);
      checkedLoad(name, ModelSource.buffer(direct(bytes)), options);
      Path weights = Files.write(graph.resolveSibling("Layers.weights"), bytesOf("packed/" + name + ".weights"));
      Files.setLastModifiedTime(weights, FileTime.fromMillis(0));
      checkedLoad(name, ModelSource.file(graph.toFile()), options);
    }
  }

  @Test
  public void anOpenModelOutlivesItsFileAndItsCache() throws IOException {
    Path path = new File(newFolder(), "model.onnx").toPath();
    for (WeightsMode weights : WeightsMode.values()) {
      Files.write(path, bytesOf("Layers.onnx"));
      try (Layers plain = Layers.load(source("Layers"));
          Layers open = Layers.load(ModelSource.file(path.toFile()), options.weights(weights))) {
        Files.move(Files.write(path.resolveSibling("new"), bytesOf("OtherLayers.onnx")), path, StandardCopyOption.ATOMIC_MOVE);
        checkedLoad("OtherLayers", ModelSource.file(path.toFile()), options);
        assertArrayEquals(resultOf(plain), resultOf(open), 1e-4f);

        Files.delete(path);
        try (Stream<Path> cached = Files.walk(folder.toPath())) {
          cached.sorted(Comparator.reverseOrder()).forEach(each -> assertTrue(each.toFile().delete()));
        }
        assertTrue(folder.mkdir());
        assertArrayEquals(resultOf(plain), resultOf(open), 1e-4f);
      }
    }
  }

  @Test
  public void aModelThatIsDeletedWhileLoadingIsRefused() throws IOException {
    File model = Files.write(new File(folder, "model.onnx").toPath(), bytesOf("Layers.onnx")).toFile();
    options.onProgress((stage, done, total) -> model.delete());
    fails(ErrorCode.FILE_CHANGED, "changed", () -> Layers.load(ModelSource.file(model), options));
  }

  @Test(timeout = 120_000)
  public void aLinkToNowhereInPlaceOfAnEntryIsNoEndlessLoop() throws IOException {
    written("Layers");
    Path entry = largestFile(folder).getParentFile().toPath();
    ModelCache.clear(folder);
    Files.createSymbolicLink(entry, entry.resolveSibling("nowhere"));
    noted("mapped instead of cached", checkedLoad(source("Layers"), options));
  }

  @Test
  public void aListenerMayRunACachedModel() {
    try (Layers other = Layers.load(source("OtherLayers"), options);
        Float32Tensor large = Float32Tensor.allocate(64, 256)) {
      options.onProgress((stage, done, total) -> other.run(large).close());
      assertEquals(other.loadReport().getCachedBytes(), checkedLoad(source("Layers"), options).getCachedBytes());
    }
  }

  @Test
  public void aModelThatIsReplacedWhileLoadingIsRefused() throws IOException {
    Path model = Files.write(new File(folder, "model.onnx").toPath(), bytesOf("Layers.onnx"));
    Path other = Files.write(new File(folder, "new.onnx").toPath(), bytesOf("ShiftedLayers.onnx"));
    options.onProgress((stage, done, total) -> other.toFile().renameTo(model.toFile()));
    fails(ErrorCode.FILE_CHANGED, "changed", () -> Layers.load(ModelSource.file(model.toFile()), options));
  }

  @Test
  public void theBudgetEvictsWhatIsNotInUse() {
    options.cacheBudget(3 << 20);
    written("Layers");
    written("OtherLayers");
    long other = ModelCache.size(folder);
    assertEquals(1, entries());
    try (Layers open = Layers.load(source("OtherLayers"), options)) {
      LoadReport report = checkedLoad(source("Layers"), options);
      assertEquals(WeightsMode.MAPPED, report.getWeights());
      noted("budget", report);
      ModelCache.clear(folder);
      assertEquals(other, ModelCache.size(folder));
      assertEquals(WeightsMode.CACHED, open.loadReport().getWeights());
    }
  }

  @Test
  public void parallelLoadsStayWithinTheBudget() throws IOException {
    long budget = 5 << 20;
    options.cacheBudget(budget);
    List<CompletableFuture<Layers>> loads = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      ModelSource copy = ModelSource.file(copyOf("Layers", i + ".onnx"));
      loads.add(CompletableFuture.supplyAsync(() -> Layers.load(copy, options), task -> new Thread(task).start()));
    }
    long cached = loads.stream().filter(load -> load.join().loadReport().getWeights() == WeightsMode.CACHED).count();
    assertEquals(2, cached);
    assertTrue(ModelCache.size(folder) <= budget);
    loads.forEach(load -> load.join().close());
    assertTrue(ModelCache.size(folder) <= budget);
  }

  @Test
  public void whatCannotFitEvictsNothing() throws IOException {
    written("Layers");
    try (Layers open = Layers.load(source("OtherLayers"), options)) {
      assertEquals(WeightsMode.CACHED, open.loadReport().getWeights());
      noted("beside the models that are open", checkedLoad(source("ShiftedLayers"), options.cacheBudget(3 << 20)));
    }
    // The estimate fits this budget, and the padded weights do not.
    noted("budget", checkedLoad(source("ShiftedLayers"), options.cacheBudget(WEIGHT_BYTES)));
    checkedLoad(ModelSource.stream(new FileInputStream("Layers.onnx")).withKey("1"), options.cacheBudget(1 << 20));
    options.cacheBudget(1 << 30);
    assertEquals(0, written("Layers") + written("OtherLayers"));
  }

  @Test
  public void theEntryOfAReplacedOrDeletedModelGoes() throws IOException {
    File model = copyOf("Layers", "model.onnx");
    try (Layers old = Layers.load(ModelSource.file(model), options)) {
      assertTrue(copyOf("OtherLayers", "new.onnx").renameTo(model));
      checkedLoad("OtherLayers", ModelSource.file(model), options);
      assertEquals(256, resultOf(old).length);
    }
    assertEquals(1, entries());
    assertTrue(model.delete());
    written("Layers");
    assertEquals(1, entries());
  }

  @Test
  public void oneModelIsRemovedAndOthersStay() {
    Arithmetic.load(source("Arithmetic"), options.weights(WeightsMode.CACHED)).close();
    long others = ModelCache.size(folder);
    written("OtherLayers");
    try (Layers open = Layers.load(source("Layers"), options)) {
      assertFalse(ModelCache.remove(folder, "Echo"));
      assertTrue(ModelCache.remove(folder, "Layers"));
      assertEquals(256, resultOf(open).length);
    }
    assertTrue(others > 0);
    assertEquals(others, ModelCache.size(folder));
  }

  @Test
  public void theFirstLayoutIsCountedAndThenRemoved() throws IOException {
    File earlier = new File(folder, "model-cache-v1/packed-0123");
    assertTrue(earlier.mkdirs());
    Files.write(new File(earlier, "complete").toPath(), new byte[100]);
    assertEquals(100, ModelCache.size(folder));
    written("Layers");
    assertArrayEquals(new String[] {"model-cache-v2"}, folder.list());
  }

  @Test
  public void aListenerMayLoadAnotherModel() {
    LoadOptions plain = new LoadOptions().cacheFolder(folder).weights(WeightsMode.CACHED);
    options.onProgress((stage, done, total) -> Layers.load(source("OtherLayers"), plain).close());
    written("Layers");
    assertEquals(2, entries());
  }

  @Test
  public void aLoweredBudgetDropsTheEntry() {
    written("Layers");
    noted("budget", checkedLoad(source("Layers"), options.cacheBudget(0)));
    assertEquals(0, ModelCache.size(folder));
  }

  @Test
  public void clearingLeavesTheAppsOwnFiles() throws IOException {
    written("Layers");
    Path own = Files.copy(new File("Echo.onnx").toPath(), new File(folder, "own").toPath(), StandardCopyOption.COPY_ATTRIBUTES);
    ModelCache.clear(folder);
    assertEquals(0, ModelCache.size(folder));
    assertTrue(Files.exists(own));
  }

  @Test
  public void autoFallsBackAndSaysSoWhereCachedFails() {
    LoadOptions[] unusable = {
      new LoadOptions().cacheFolder(folder).cacheBudget(1000),
      // The estimate fits this budget, and the padded weights do not.
      new LoadOptions().cacheFolder(folder).cacheBudget(WEIGHT_BYTES),
      new LoadOptions().cacheFolder(new File("/proc/none")),
      new LoadOptions().cacheFolder(new File("Echo.onnx"))
    };
    for (LoadOptions each : unusable) {
      LoadReport report = checkedLoad(source("Layers"), each);
      assertEquals(WeightsMode.MAPPED, report.getWeights());
      noted("mapped instead of cached", report);
      fails(ErrorCode.CACHE_UNAVAILABLE, "cache", () -> Layers.load(source("Layers"), each.weights(WeightsMode.CACHED)));
    }
    assertEquals(0, ModelCache.size(folder));
  }

  @Test
  public void autoSpendsNoDiskForNoGain() {
    try (Arithmetic model = Arithmetic.load(source("Arithmetic"), options)) {
      assertEquals(WeightsMode.MAPPED, model.loadReport().getWeights());
    }
    assertEquals(0, folder.list().length);
  }

  @Test
  public void threadsShareAnEntry() {
    List<CompletableFuture<Layers>> loads = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      loads.add(Layers.loadAsync(source("Layers"), options));
    }
    float[] expected = resultOf(Layers.load(source("Layers"), new LoadOptions().weights(WeightsMode.HEAP)));
    for (CompletableFuture<Layers> load : loads) {
      try (Layers model = load.join()) {
        assertEquals(WeightsMode.CACHED, model.loadReport().getWeights());
        assertArrayEquals(expected, resultOf(model), 1e-4f);
      }
    }
    assertEquals(0, written("Layers"));
  }

  @Test
  public void progressRisesThroughItsStages() throws IOException {
    List<Long> steps = new ArrayList<>();
    options.onProgress((stage, done, total) -> steps.add(((long) stage.ordinal() << 32) + done));
    Layers.load(ModelSource.stream(new FileInputStream("Layers.onnx")), options).close();
    assertTrue(steps.toString(), steps.size() > 8 && steps.get(0) < 1L << 32);
    assertArrayEquals(steps.stream().sorted().toArray(), steps.toArray());
    assertEquals((2L << 32) + WEIGHT_BYTES, (long) steps.get(steps.size() - 1));
  }

  @Test
  public void aCancelledLoadLeavesNothing() throws IOException {
    for (LoadStage when : new LoadStage[] {LoadStage.COPYING, LoadStage.PREPARING}) {
      Cancellation cancellation = new Cancellation();
      options.cancellation(cancellation).onProgress((stage, done, total) -> {
        if (stage == when && done > 0) {
          cancellation.cancel();
        }
      });
      ModelSource stream = ModelSource.stream(new FileInputStream("Layers.onnx"));
      fails(ErrorCode.CANCELLED, "", () -> Layers.load(stream, options));
      assertEquals(0, ModelCache.size(folder));
    }
  }

  @Test
  public void aListenersExceptionEndsTheLoad() {
    options.onProgress((stage, done, total) -> {
      if (done > 0) {
        throw new IllegalStateException("mine");
      }
    });
    assertEquals("mine", assertThrows(IllegalStateException.class, () -> Layers.load(source("Layers"), options)).getMessage());
    options.onProgress(null);
    written("Layers");
  }
}
