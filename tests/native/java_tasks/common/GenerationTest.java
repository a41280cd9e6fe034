package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;
import sdkgen.verified.*;

/** tests/rigs/text/draws.py writes the files that it compares with. */
public final class GenerationTest {
  private static final String SCRIPT = "H\u00e9\ud83d\ude00 ok.";
  private static final String ASKING = "<|im_end|>\n<|im_start|>assistant:";

  @Rule public final Timeout timeout = Timeout.seconds(300);

  private final Chat chat = Chat.load(source("chat"));
  private final Conversation talk = chat.conversation();

  @After
  public void close() {
    talk.close();
    chat.close();
  }

  private static GenerationOptions options() {
    return new GenerationOptions();
  }

  private static void assertEnded(StopReason reason, String text, GenerationResult result) {
    assertEquals(reason + " " + text, result.getReason() + " " + result.getText());
  }

  private static void assertUsable(Conversation conversation) {
    assertEnded(StopReason.STOP_TOKEN, SCRIPT, conversation.send("Again").collect());
  }

  private int[] idsOf(String text) {
    return Arrays.stream(chat.tokenizer().encode(text).getIds()).mapToInt(id -> (int) id).toArray();
  }

  /** A reply in the background, which waits in its listener at the first piece. */
  private static final class Paused {
    final CompletableFuture<GenerationResult> future;
    private final CompletableFuture<Void> resumed = new CompletableFuture<>();

    Paused(Reply reply) {
      CompletableFuture<String> first = new CompletableFuture<>();
      future =
          reply.collectAsync(
              piece -> {
                first.complete(piece);
                resumed.join();
              });
      CompletableFuture.anyOf(first, future).join();
    }

    CompletableFuture<GenerationResult> resume() {
      resumed.complete(null);
      return future;
    }
  }

  @Test
  public void aConversationStreamsWholeCharactersAndKeepsItsCache() {
    List<String> pieces = new ArrayList<>();
    GenerationResult first = talk.send("Hi").collect(pieces::add);
    GenerationResult second = talk.send("More").collectAsync().join();

    assertEquals(Arrays.asList("H", "\u00e9", "\ud83d\ude00", " ", "ok", "."), pieces);
    assertEnded(StopReason.STOP_TOKEN, SCRIPT, first);
    assertEquals(SCRIPT, second.toString());
    assertArrayEquals(idsOf("<|im_start|>user:Hi" + ASKING), first.getPromptTokens());
    assertArrayEquals(idsOf(SCRIPT + "<|im_end|>"), first.getGeneratedTokens());
    assertEquals(0, first.getCachedTokenCount());
    assertEquals(idsOf("<|im_start|>user:Hi" + ASKING + SCRIPT).length, second.getCachedTokenCount());
    assertTrue(first.getFirstTokenMillis() > 0 && first.getTokensPerSecond() > 0);
    assertEquals(Arrays.asList(new Turn("Hi", SCRIPT), new Turn("More", SCRIPT)), talk.history());
  }

  @Test
  public void itGoesOnFromASystemPromptAndAHistory() {
    List<Turn> history = Collections.singletonList(new Turn("a\0\ud83d\ude00", "b"));
    try (Conversation later = chat.conversation("Be brief", history)) {
      String before = "<|im_start|>system:Be brief<|im_end|>\n<|im_start|>user:a\0\ud83d\ude00";
      assertArrayEquals(
          idsOf(before + ASKING + "b<|im_end|>\n<|im_start|>user:c" + ASKING),
          later.send("c").collect().getPromptTokens());
      assertEquals(Arrays.asList(history.get(0), new Turn("c", SCRIPT)), later.history());
    }
  }

  @Test
  public void theOptionsGiveTheDrawsThatPythonComputes() throws IOException {
    StringBuilder lines = new StringBuilder();
    try (Writer writer = Writer.load(source("writer"))) {
      for (GenerationOptions each :
          Arrays.asList(
              options(),
              options().repetitionPenalty(2.5),
              options().seed(-(1L << 40) - 1),
              options().seed(7).temperature(0.5),
              options().seed(7).topK(3),
              options().seed(7).topP(0.5))) {
        int[] tokens = writer.complete("Once", each.maxTokens(24)).collect().getGeneratedTokens();
        lines.append(Arrays.toString(tokens).replaceAll("[^\\d,]", "")).append('\n');
      }
    }
    assertEquals(new String(bytesOf("draws.txt"), "UTF-8"), lines.toString());
  }

  @Test
  public void itSaysWhyItStopped() {
    GenerationResult one = chat.complete(":", options().maxTokens(1)).collect();
    assertEnded(StopReason.TOKEN_LIMIT, "H", one);
    assertTrue(one.getFirstTokenMillis() > 0 && one.getTokensPerSecond() == 0);
    GenerationOptions texts = options().stopText("\ud83d\ude00 o").stopText("never");
    assertEnded(StopReason.STOP_TEXT, "H\u00e9", talk.send("a", texts).collect());
    GenerationOptions tokens = options().stopToken("ok").stopToken("z");
    assertEnded(StopReason.STOP_TOKEN, SCRIPT.replace("ok.", ""), talk.send("a", tokens).collect());
    assertEnded(StopReason.CONTEXT_FULL, "", talk.send(new String(new char[300])).collect());
    assertUsable(talk);
  }

  @Test
  public void aReplyKeepsItsOptionsAndWaitsToBeCollected() {
    List<Runnable> queue = new ArrayList<>();
    GenerationOptions changing = options().maxTokens(1).executor(queue::add);
    Reply reply = talk.send("a", changing);
    changing.maxTokens(5);
    CompletableFuture<GenerationResult> future = reply.collectAsync();
    assertTrue(talk.history().isEmpty());
    queue.get(0).run();
    assertEnded(StopReason.TOKEN_LIMIT, "H", future.join());
  }

  @Test
  public void aCancelledReplyHasItsTextSoFar() {
    Cancellation stop = new Cancellation();
    Reply reply = talk.send("a", options().cancellation(stop));
    Paused paused = new Paused(reply);
    stop.cancel();
    assertEnded(StopReason.CANCELLED, "H", paused.resume().join());
    assertEnded(StopReason.CANCELLED, "", reply.collect());
    assertEquals(Collections.singletonList(new Turn("a", "H")), talk.history());
    assertUsable(talk);
  }

  @Test
  public void aMessageMayFollowACancelledFutureAtOnce() throws InterruptedException {
    Paused paused = new Paused(talk.send("a"));
    paused.future.cancel(true);
    CompletableFuture<GenerationResult> next = talk.send("b").collectAsync();
    // Time for it to be refused, if it did not wait.
    Thread.sleep(50);
    paused.resume();
    next.join();
    assertEquals(Arrays.asList(new Turn("a", "H"), new Turn("b", SCRIPT)), talk.history());
  }

  @Test
  public void twoConversationsReplyAtOnce() {
    Phaser inStep = new Phaser(2);
    TextListener listener = piece -> inStep.arriveAndAwaitAdvance();
    try (Conversation other = chat.conversation("Another")) {
      CompletableFuture<GenerationResult> future = other.send("a").collectAsync(listener);
      assertEnded(StopReason.STOP_TOKEN, SCRIPT, talk.send("b").collect(listener));
      assertEnded(StopReason.STOP_TOKEN, SCRIPT, future.join());
    }
  }

  @Test
  public void aSecondMessageDuringAReplyIsRefused() {
    Paused paused = new Paused(talk.send("a"));
    invalid("still replying", () -> talk.send("b").collect());
    assertEnded(StopReason.STOP_TOKEN, SCRIPT, paused.resume().join());

    Cancellation stop = new Cancellation();
    TextListener cancelsAndSends =
        piece -> {
          stop.cancel();
          talk.send("d").collect();
        };
    Reply reply = talk.send("c", options().cancellation(stop));
    invalid("still replying", () -> reply.collect(cancelsAndSends));
  }

  @Test
  public void aReplyThatHasNotStartedIsCancelledAndDoesNotFail() {
    Cancellation stop = new Cancellation();
    Reply cancelled = talk.send("a", options().cancellation(stop));
    stop.cancel();
    talk.send("b").collect(piece -> assertEnded(StopReason.CANCELLED, "", cancelled.collect()));

    Reply waiting = talk.send("c");
    talk.close();
    assertEnded(StopReason.CANCELLED, "", waiting.collect());
    assertEquals(1, talk.history().size());
  }

  @Test
  public void closingAConversationCancelsItsReplyAndKeepsItsHistory() {
    Paused paused = new Paused(talk.send("a"));
    talk.close();
    assertEnded(StopReason.CANCELLED, "H", paused.resume().join());
    assertEquals(Collections.singletonList(new Turn("a", "H")), talk.history());
    fails(ErrorCode.CLOSED, "conversation is closed", () -> talk.send("b").collect());

    Conversation other = chat.conversation();
    assertEnded(StopReason.CANCELLED, "H", other.send("a").collect(piece -> other.close()));
    assertEquals(talk.history(), other.history());
  }

  @Test
  public void closingTheModelEndsItsReplies() {
    Paused paused = new Paused(chat.complete(":"));
    fails(ErrorCode.CLOSED, "model is closed", () -> talk.send("a").collect(piece -> chat.close()));
    failsLater(ErrorCode.CLOSED, paused.resume());
    fails(ErrorCode.CLOSED, "closed", chat::conversation);
    fails(ErrorCode.CLOSED, "closed", () -> chat.complete("a").collect());
    assertTrue(talk.history().isEmpty());
  }

  @Test
  public void aListenersExceptionIsPassedOn() {
    RuntimeException own = new IllegalStateException();
    TextListener throwing =
        piece -> {
          throw own;
        };
    assertSame(own, assertThrows(RuntimeException.class, () -> talk.send("a").collect(throwing)));
    assertSame(own, talk.send("a").collectAsync(throwing).handle((result, e) -> e).join());
    assertTrue(talk.history().isEmpty());
    assertUsable(talk);
  }

  @Test
  public void wrongArgumentsAreNamed() {
    invalid("message", () -> talk.send(null));
    invalid("prompt", () -> chat.complete(null));
    invalid("history", () -> chat.conversation("a", null));
    invalid("turn", () -> chat.conversation("a", Collections.singletonList(null)));
    invalid("reply", () -> new Turn("a", null));
    invalid("stopTexts", () -> options().stopText(null));
    invalid("no tokens", () -> chat.complete("").collect());
    invalid("maxTokens", () -> talk.send("a", options().maxTokens(-1)).collect());
    invalid("temperature", () -> talk.send("a", options().temperature(Double.NaN)).collect());
    failsLater(ErrorCode.INVALID_ARGUMENT, talk.send("a", options().topP(2)).collectAsync());
    assertUsable(talk);
  }

  private static Int64Tensor row(long... numbers) {
    return Int64Tensor.of(numbers, 1, numbers.length);
  }

  @Test
  public void oneTensorIsBothPastAndPresent() throws IOException {
    Chat.Inputs inputs = new Chat.Inputs();
    Chat.Selection inPlace = new Chat.Selection().logits();
    Float32Tensor keys = null;
    for (int layer = 0; layer < 2; layer++) {
      keys = Float32Tensor.allocate(1, 2, 4, 16);
      Float32Tensor values = Float32Tensor.allocate(1, 2, 4, 16);
      inputs.pastKeyValuesKey(layer, keys).pastKeyValuesValue(layer, values);
      inPlace.presentKey(layer, keys).presentValue(layer, values);
    }
    chat.run(inputs.inputIds(row(5, 9)).attentionMask(row(1, 1)), inPlace).close();
    inputs.inputIds(row(7)).attentionMask(row(1, 1, 1));
    float[] wanted = new float[chat.tokenizer().size()];
    ByteBuffer.wrap(bytesOf("logits.bin")).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(wanted);
    try (Chat.Outputs outputs = chat.runAsync(inputs, inPlace).join()) {
      assertArrayEquals(wanted, outputs.logits().toArray(), 1e-3f);
    }

    Chat.Selection ofAnotherLayer = new Chat.Selection().presentKey(0, keys);
    invalid("also an input", () -> chat.run(inputs, ofAnotherLayer));
    inputs.attentionMask(row(1, 1, 1, 1, 1));
    fails(ErrorCode.RUN_FAILED, "shape", () -> chat.run(inputs, inPlace));
  }

  @Test
  public void aGraphThatConcatenatesItsCacheCannotOverwriteIt() {
    Float32Tensor past = Float32Tensor.allocate(1, 2, 1, 16);
    Writer.Inputs inputs = new Writer.Inputs().inputIds(row(5)).positionIds(row(1));
    for (int layer = 0; layer < 2; layer++) {
      inputs.pastKeyValuesKey(layer, past).pastKeyValuesValue(layer, Float32Tensor.allocate(1, 2, 1, 16));
    }
    inputs.attentionMask(row(1, 1)).pastKeyValuesKey(1, Float32Tensor.allocate(1, 2, 1, 16));
    try (Writer writer = Writer.load(source("writer"))) {
      invalid("also an input", () -> writer.run(inputs, new Writer.Selection().presentKey(0, past)));
    }
  }
}
