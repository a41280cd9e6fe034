package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.Test;
import sdkgen.verified.*;

public final class LifetimeTest {
  private final Picture red = pictureOf(plain(0xFFFF0000), SIDE);
  private final List<Runnable> queue = new ArrayList<>();
  private final RunOptions queued = new RunOptions().executor(queue::add);

  private static boolean isMapped(String file) throws Exception {
    return new String(bytesOf("/proc/self/maps"), StandardCharsets.UTF_8).contains(file);
  }

  @Test
  public void aClosedModelRefusesEveryCall() {
    Embedder embedder = Embedder.load(source("embedder"));
    Colours colours = Colours.load(source("colours"));
    Tokenizer tokenizer = embedder.tokenizer();
    for (Model model : new Model[] {embedder, colours, embedder, colours}) {
      model.close();
    }

    fails(ErrorCode.CLOSED, "model is closed", () -> embedder.embed("a"));
    fails(ErrorCode.CLOSED, "model is closed", () -> tokenizer.encode("a"));
    fails(ErrorCode.CLOSED, "model is closed", tokenizer::size);
    fails(ErrorCode.CLOSED, "model is closed", embedder::metadata);
    fails(ErrorCode.CLOSED, "model is closed", () -> colours.classify(red));
    fails(ErrorCode.CLOSED, "model is closed", () -> colours.preparePixelValues(red));
    failsLater(ErrorCode.CLOSED, embedder.embedAsync("a"));
    failsLater(ErrorCode.CLOSED, colours.classifyAsync(red));
    failsLater(ErrorCode.CLOSED, colours.preparePixelValuesAsync(red));
  }

  @Test
  public void aPictureIsPreparedInTheBackgroundThoughItsModelIsClosed() throws Exception {
    Detector detector = Detector.load(source("detector"));
    Picture picture = pictureOf(pattern(), SIDE);
    CompletableFuture<PreparedPicture<UInt8Tensor>> first = detector.prepareImageAsync(picture);
    CompletableFuture<PreparedPicture<UInt8Tensor>> second = detector.prepareImageAsync(picture, queued);
    failsLater(ErrorCode.INVALID_ARGUMENT, detector.prepareImageAsync(null));
    detector.close();
    assertFalse(second.isDone());

    queue.forEach(Runnable::run);

    try (PreparedPicture<UInt8Tensor> one = first.get();
        PreparedPicture<UInt8Tensor> other = second.get()) {
      assertArrayEquals(pattern(), coloursOf(one.getTensor().toBits()));
      assertArrayEquals(pattern(), coloursOf(other.getTensor().toBits()));
    }
  }

  @Test
  public void anAcceptedCallOutlivesItsModelAndThenLetsGoOfTheTable() throws Exception {
    String table = "lifetime.tokenizer";
    Sentiment sentiment = Sentiment.load(source("sentiment").withTokenizer(ModelSource.path(table)));
    Colours colours = Colours.load(source("colours"));
    CompletableFuture<List<Label>> text = sentiment.classifyAsync("bad", queued);
    CompletableFuture<List<Label>> picture = colours.classifyAsync(red, queued);
    sentiment.close();
    colours.close();
    assertTrue(isMapped(table));

    queue.forEach(Runnable::run);

    assertEquals("negative", text.get().get(0).getName());
    assertEquals("red", picture.get().get(0).getName());
    assertFalse(isMapped(table));
  }

  @Test
  public void aLoadThatFailsAtItsTableKeepsNoModel() throws Exception {
    File folder = new File(System.getProperty("java.io.tmpdir"), "abandoned");
    assertTrue(folder.mkdir());
    ModelSource wrong = source("embedder").withTokenizer(ModelSource.path("other.tokenizer"));
    LoadOptions profiled = new LoadOptions().profile(folder + "/trace");

    fails(ErrorCode.WRONG_MODEL, "vocabulary", () -> Embedder.load(wrong, profiled));

    // ONNX Runtime writes the trace when the session ends.
    File[] traces = folder.listFiles();
    assertTrue(traces.length > 0 && Arrays.stream(traces).allMatch(trace -> trace.length() > 0));
  }

  @Test
  public void aBatchIsTakenWhenTheCallIsAccepted() throws Exception {
    try (Embedder model = Embedder.load(source("embedder"))) {
      List<String> texts = new ArrayList<>(Arrays.asList("a", "good"));
      CompletableFuture<List<float[]>> vectors = model.embedAsync(texts, queued);
      texts.clear();
      queue.forEach(Runnable::run);

      assertEquals(2, vectors.get().size());
    }
  }

  @Test
  public void callsCanBeCancelled() {
    Cancellation stop = new Cancellation();
    RunOptions stopped = new RunOptions().cancellation(stop);
    stop.cancel();
    try (Embedder embedder = Embedder.load(source("embedder"));
        Sentiment sentiment = Sentiment.load(source("sentiment"));
        Colours colours = Colours.load(source("colours"))) {
      fails(ErrorCode.CANCELLED, "", () -> embedder.embed("a", stopped));
      fails(ErrorCode.CANCELLED, "", () -> sentiment.classify("a", stopped));
      fails(ErrorCode.CANCELLED, "", () -> colours.classify(red, stopped));
      failsLater(ErrorCode.CANCELLED, embedder.embedAsync("a", stopped));
      failsLater(ErrorCode.CANCELLED, colours.classifyAsync(red, stopped));
      failsLater(ErrorCode.CANCELLED, colours.preparePixelValuesAsync(red, stopped));
    }
  }

  @Test
  public void closingAmidCallsEndsEachInItsResultOrInClosed() throws Exception {
    for (int round = 0; round < 5; round++) {
      Sentiment sentiment = Sentiment.load(source("sentiment"));
      Colours colours = Colours.load(source("colours"));
      Runnable[] calls = {
        () -> assertEquals("positive", sentiment.classify("good").get(0).getName()),
        () -> assertEquals(3, sentiment.tokenizer().encode("good").getIds().length),
        () -> assertEquals("red", colours.classify(red).get(0).getName()),
        () -> colours.preparePixelValues(red).close(),
      };
      AtomicBoolean isClosed = new AtomicBoolean();
      CountDownLatch busy = new CountDownLatch(calls.length);
      List<FutureTask<ModelException>> threads = new ArrayList<>();
      for (Runnable call : calls) {
        threads.add(new FutureTask<>(() -> fails(ErrorCode.CLOSED, "closed", () -> repeat(call, busy, isClosed))));
        new Thread(threads.get(threads.size() - 1)).start();
      }
      busy.await();

      sentiment.close();
      colours.close();
      isClosed.set(true);

      for (FutureTask<ModelException> thread : threads) {
        thread.get();
      }
    }
  }

  private static void repeat(Runnable call, CountDownLatch busy, AtomicBoolean isClosed) {
    try {
      call.run();
    } finally {
      busy.countDown();
    }
    while (!isClosed.get()) {
      call.run();
    }
    call.run();
  }
}
