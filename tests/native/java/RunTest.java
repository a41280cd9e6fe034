package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.io.File;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.After;
import org.junit.Test;
import sdkgen.verified.*;

public final class RunTest {
  private final Arithmetic model = Arithmetic.load(source("Arithmetic"));
  private final Arithmetic.Inputs inputs = new Arithmetic.Inputs().a(pair(1, 2)).b(pair(3, 4));

  @After
  public void close() {
    model.close();
  }

  @Test
  public void aDefaultCanBeOverridden() {
    assertArrayEquals(new float[] {10, 20}, model.run(inputs).scaled().toArray(), 0);
    inputs.scale(Float32Tensor.of(new float[] {2}));
    assertArrayEquals(new float[] {2, 4}, model.run(inputs).scaled().toArray(), 0);
  }

  @Test
  public void shapeErrorsNameTheInputAndBothShapes() {
    fails(
        ErrorCode.SHAPE_MISMATCH,
        "'b' has shape [2] and the model takes float32[n, 2]",
        () -> model.run(pair(1, 2), Float32Tensor.allocate(2)));
    Float32Tensor three = Float32Tensor.allocate(3, 2);
    fails(ErrorCode.SHAPE_MISMATCH, "n is 1 as in 'a'", () -> model.run(pair(1, 2), three));
    fails(ErrorCode.SHAPE_MISMATCH, "option checkSymbolicDimensions", () -> model.run(pair(1, 2), three));
    invalid("'b' is not set", () -> model.run(pair(1, 2), null));

    LoadOptions lenient = new LoadOptions().checkSymbolicDimensions(false);
    try (Arithmetic unchecked = Arithmetic.load(source("Arithmetic"), lenient)) {
      assertEquals(6, unchecked.run(pair(1, 2), three).sum().size());
      fails(ErrorCode.RUN_FAILED, "broadcast", () -> unchecked.run(Float32Tensor.allocate(2, 2), three));
    }
  }

  @Test
  public void anEmptyTensorMayDifferFromDimensionsOfTheSameName() {
    Float32Tensor empty = Float32Tensor.allocate(0, 2);
    assertEquals(20, model.run(pair(1, 2), empty).scaled().get(1), 0);
    assertEquals(0, model.run(empty, pair(1, 2)).sum().size());
    fails(ErrorCode.SHAPE_MISMATCH, "[0, 3]", () -> model.run(pair(1, 2), Float32Tensor.allocate(0, 3)));
  }

  @Test
  public void aMergedDecoderTakesAnySizeForWhatAStepIgnores() {
    Float32Tensor states = Float32Tensor.of(new float[] {1, 2, 3, 4, 5, 6}, 3, 2);
    try (Merged merged = Merged.load(source("Merged"))) {
      for (int frames = 0; frames < 2; frames++) {
        Float32Tensor unread = Float32Tensor.allocate(frames, 2);
        Float32Tensor cache = merged.run(states, unread, BoolTensor.of(new boolean[] {false}, 1)).present();
        Float32Tensor later = merged.run(unread, cache, BoolTensor.of(new boolean[] {true}, 1)).present();
        assertArrayEquals(states.toArray(), later.toArray(), 0);
      }
    }
  }

  @Test
  public void outputsCanBeChosenAndPreallocated() {
    Float32Tensor destination = pair(0, 0);
    try (Arithmetic.Outputs out = model.run(inputs, new Arithmetic.Selection().sum(destination))) {
      assertSame(destination, out.sum());
      invalid("'scaled' was not selected", out::scaled);
    }
    assertArrayEquals(new float[] {4, 6}, destination.toArray(), 0);
    assertEquals(20, model.run(inputs, new Arithmetic.Selection().scaled()).scaled().get(1), 0);

    invalid("No output", () -> model.run(inputs, new Arithmetic.Selection()));
    Arithmetic.Selection tooSmall = new Arithmetic.Selection().sum(Float32Tensor.allocate(0, 2));
    fails(ErrorCode.RUN_FAILED, "", () -> model.run(inputs, tooSmall));
    invalid("also an input", () -> model.run(inputs.a(destination), new Arithmetic.Selection().sum(destination)));
  }

  @Test
  public void destinationsThatOverlapAreRefused() {
    Float32Tensor both = pair(0, 0);
    invalid("another output", () -> model.run(inputs, new Arithmetic.Selection().sum(both).scaled(both)));

    FloatBuffer memory = direct(16).asFloatBuffer();
    Float32Tensor[] views = new Float32Tensor[3];
    for (int i = 0; i < views.length; i++) {
      memory.limit(i + 2).position(i);
      views[i] = Float32Tensor.wrap(memory, 1, 2);
    }
    invalid("also an input", () -> model.run(inputs.a(views[0]), new Arithmetic.Selection().sum(views[1])));
    assertEquals(4, model.run(inputs, new Arithmetic.Selection().sum(views[2])).sum().get(1), 0);
  }

  @Test
  public void anInputThatIsHandedThroughReachesItsDestination() {
    Through.Inputs x = new Through.Inputs().x(Float32Tensor.of(new float[] {1, 2}, 2));
    Float32Tensor destination = Float32Tensor.allocate(2);
    try (Through through = Through.load(source("Through"))) {
      through.run(x, new Through.Selection().x(destination)).close();
      assertArrayEquals(new float[] {1, 2}, destination.toArray(), 0);
      Through.Selection tooSmall = new Through.Selection().x(Float32Tensor.allocate(1));
      fails(ErrorCode.RUN_FAILED, "shape [2]", () -> through.run(x, tooSmall));
    }
  }

  @Test
  public void aGenerationLoopFeedsItsCacheBack() {
    try (Decoder decoder = Decoder.load(source("Decoder"))) {
      assertArrayEquals(new long[] {3, 6, 1, 2, 4}, DecodingLoop.generate(decoder, new long[] {1, 2}, 5));
    }
    invalid("0..99", () -> new Decoder.Inputs().pastKeyValuesKey(100, null));
  }

  @Test
  public void outputsOutliveTheirModelAndInputs() {
    Float32Tensor kept;
    try (Through through = Through.load(source("Through"));
        Float32Tensor x = Float32Tensor.allocate(1 << 24);
        Through.Outputs out = through.run(x)) {
      kept = out.x().share();
    }
    assertEquals(0, kept.get((1 << 24) - 1), 0);
    Float32Tensor sum = model.run(inputs).sum();
    model.close();
    assertEquals(6, sum.get(1), 0);
  }

  @Test
  public void closedThingsThrow() {
    Arithmetic.Outputs out = model.run(inputs);
    out.close();
    out.close();
    fails(ErrorCode.CLOSED, "value", () -> out.sum().toArray());
    fails(ErrorCode.CLOSED, "value", () -> model.run(out.sum(), pair(1, 2)));
    model.close();
    model.close();
    fails(ErrorCode.CLOSED, "model", () -> model.run(inputs));
  }

  @Test
  public void threadsRunWhileAnotherCloses() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(8);
    List<CompletableFuture<Void>> workers = new ArrayList<>();
    for (int i : IntStream.range(0, 8).toArray()) {
      Runnable work =
          () -> {
            for (int run = 0; ; run++) {
              try (Float32Tensor a = pair(i, run);
                  Arithmetic.Outputs out = model.run(a, a)) {
                assertArrayEquals(new float[] {2 * i, 2 * run}, out.sum().toArray(), 0);
              }
              if (i == 0 && run == 2000) {
                model.close();
              }
            }
          };
      workers.add(CompletableFuture.runAsync(work, pool));
    }
    for (CompletableFuture<Void> worker : workers) {
      fails(ErrorCode.CLOSED, "model", () -> await(worker));
    }
    pool.shutdown();
  }

  @Test
  public void asynchronousCallsOwnTheirInputs() throws Throwable {
    List<Runnable> queued = new ArrayList<>();
    Float32Tensor a = pair(1, 2);
    try (Arithmetic loaded = await(Arithmetic.loadAsync(source("Arithmetic")))) {
      CompletableFuture<Arithmetic.Outputs> later =
          loaded.runAsync(inputs.a(a), new RunOptions().executor(queued::add));
      a.close();
      queued.get(0).run();
      assertEquals(6, await(later).sum().get(1), 0);
      fails(ErrorCode.CLOSED, "value", () -> await(loaded.runAsync(a, a)));
    }
    fails(ErrorCode.FILE_NOT_FOUND, "absent", () -> await(Arithmetic.loadAsync(source("absent"))));
  }

  @Test(timeout = 120_000)
  public void runsThatWereAcceptedFinishBeforeCloseReturns() throws Throwable {
    for (int i = 0; i < 200; i++) {
      Arithmetic loaded = Arithmetic.load(source("Arithmetic"));
      Float32Tensor sum = pair(0, 0);
      CompletableFuture<Arithmetic.Outputs> later = loaded.runAsync(inputs, new Arithmetic.Selection().sum(sum));
      loaded.close();
      assertEquals(6, sum.get(1), 0);
      assertSame(sum, await(later).sum());
      fails(ErrorCode.CLOSED, "model", () -> await(loaded.runAsync(inputs)));
    }
  }

  @Test(timeout = 120_000)
  public void aRunOnTheAppsExecutorKeepsTheModelWithoutBlockingClose() throws Throwable {
    File cache = newFolder();
    Layers layers = Layers.load(source("Layers"), new LoadOptions().cacheFolder(cache));
    Layers.Inputs zeros = new Layers.Inputs().x(Float32Tensor.allocate(1, 256));
    float[] expected = layers.run(zeros).y().toArray();
    List<Runnable> queued = new ArrayList<>();
    CompletableFuture<Layers.Outputs> later = layers.runAsync(zeros, new RunOptions().executor(queued::add));
    layers.close();

    // Clearing skips what a model still uses.
    ModelCache.clear(cache);
    assertTrue(ModelCache.size(cache) > 0);
    queued.get(0).run();
    assertArrayEquals(expected, await(later).y().toArray(), 0);
    ModelCache.clear(cache);
    assertEquals(0, ModelCache.size(cache));
  }

  @Test(timeout = 120_000)
  public void whoeverGetsAResultOrAFailureMayCloseTheModel() throws Throwable {
    for (Float32Tensor b : new Float32Tensor[] {pair(3, 4), Float32Tensor.allocate(5)}) {
      for (int i = 0; i < 20; i++) {
        Arithmetic loaded = Arithmetic.load(source("Arithmetic"));
        await(loaded.runAsync(b, b).handle((out, failure) -> { loaded.close(); return out; }));
        fails(ErrorCode.CLOSED, "model", () -> loaded.run(inputs));
      }
    }
  }

  @Test(timeout = 120_000)
  public void cancellingStopsARun() throws Exception {
    Endless.Inputs forever = new Endless.Inputs().count(Int64Tensor.of(new long[] {Long.MAX_VALUE}));
    // Closing waits for both runs, so this ends only if they really stop.
    try (Endless endless = Endless.load(source("Endless"))) {
      Cancellation cancellation = new Cancellation();
      RunOptions options = new RunOptions().cancellation(cancellation);
      CompletableFuture<Endless.Outputs> byToken = endless.runAsync(forever, options);
      CompletableFuture<Endless.Outputs> byFuture = endless.runAsync(forever);
      Thread.sleep(200);
      cancellation.cancel();
      assertTrue(byFuture.cancel(false));
      fails(ErrorCode.CANCELLED, "", () -> await(byToken));
      fails(ErrorCode.CANCELLED, "", () -> endless.run(forever, options));
      assertEquals(2, endless.run(Int64Tensor.of(new long[] {3})).reached().get(0));
    }
  }

  @Test(timeout = 120_000)
  public void forgottenTensorsAreFreed() throws Exception {
    long before = privateMebibytes();
    List<Tensor> forgotten = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      forgotten.add(UInt8Tensor.allocate(64 << 20));
    }
    assertTrue(privateMebibytes() > before + 200);
    forgotten.clear();
    while (privateMebibytes() > before + 100) {
      System.gc();
      Thread.sleep(20);
    }
  }

  @Test
  public void sessionOptionsReachTheRuntime() throws IOException {
    LoadOptions options =
        new LoadOptions()
            .intraOpThreads(2)
            .interOpThreads(2)
            .executionMode(ExecutionMode.PARALLEL)
            .optimization(OptimizationLevel.DISABLED)
            .arena(false)
            .memoryPattern(false)
            .logId("the-log-id")
            .logSeverity(LogSeverity.INFO)
            .config("the.key", "the-value")
            .profile(newFolder() + "/trace");
    try (Arithmetic tuned = Arithmetic.load(source("Arithmetic"), options)) {
      RunOptions tagged = new RunOptions().tag("the-run-tag").logSeverity(LogSeverity.VERBOSE);
      assertEquals(6, tuned.run(inputs, tagged).sum().get(1), 0);
      String trace = new String(bytesOf(tuned.endProfiling()), StandardCharsets.UTF_8);
      assertTrue(trace, trace.contains("model_run"));
    }
    invalid("negative", () -> Arithmetic.load(source("Arithmetic"), options.intraOpThreads(-1)));
  }

  /** With optimization, without which ONNX Runtime 1.22 ignores it. */
  @Test
  public void aDimensionCanBeFixed() {
    try (Arithmetic fixed = Arithmetic.load(source("Arithmetic"), new LoadOptions().dimension("n", 1))) {
      Float32Tensor two = Float32Tensor.allocate(2, 2);
      fails(ErrorCode.RUN_FAILED, "Expected: 1", () -> fixed.run(two, two));
    }
  }

  @Test
  public void customOperatorsRun() {
    fails(ErrorCode.LOAD_FAILED, "Triple", () -> Custom.load(source("Custom")));
    invalid("absent.so", () -> Custom.load(source("Custom"), new LoadOptions().customOpLibrary("absent.so")));
    try (Custom custom = Custom.load(source("Custom"), new LoadOptions().customOpLibrary("lib/libcustom.so"))) {
      assertEquals(6, custom.run(Float32Tensor.of(new float[] {2}, 1)).y().get(0), 0);
    }
    try (Extension upper = Extension.load(source("Extension"), new LoadOptions().useExtensions())) {
      assertEquals("ABC", upper.run(StringTensor.of(new String[] {"abc"}, 1)).upper().get(0));
    }
  }

  @Test
  public void absentProvidersFailOrFallBack() {
    Provider[] absent = {
      Provider.xnnpack(), Provider.nnapi(), Provider.qnn(), Provider.coreMl(), Provider.cuda(),
      Provider.tensorRt(), Provider.dnnl(), Provider.openVino(), Provider.plugin("Ep", "/absent.so")
    };
    for (Provider provider : absent) {
      LoadOptions options = new LoadOptions().provider(provider);
      fails(ErrorCode.PROVIDER_UNAVAILABLE, provider.toString(), () -> Layers.load(source("Layers"), options));
      LoadReport report = checkedLoad(source("Layers"), options.providerPolicy(ProviderPolicy.FALL_BACK));
      assertEquals("[CPUExecutionProvider]", report.getProviders().toString());
      noted(provider + " cannot be used", report);
    }
  }

  @Test
  public void xnnpackIsRefusedWherePackingIsTurnedOff() {
    for (Provider provider : new Provider[] {Provider.xnnpack(), Provider.named("XNNPACK")}) {
      LoadOptions options = new LoadOptions().provider(provider).config("session.disable_prepacking", "1");
      fails(ErrorCode.PROVIDER_UNAVAILABLE, "without packed weights", () -> Layers.load(source("Layers"), options));
    }
  }

  @Test
  public void telemetryStaysOffIfTurnedOnTooLate() {
    ModelRuntime.setTelemetryEnabled(true);
    assertFalse(ModelRuntime.isTelemetryEnabled());
  }

  private static <T> T await(CompletableFuture<T> future) throws Throwable {
    try {
      return future.get(100, TimeUnit.SECONDS);
    } catch (ExecutionException failure) {
      throw failure.getCause();
    }
  }
}
