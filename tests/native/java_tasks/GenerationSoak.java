package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.io.File;
import java.io.FileOutputStream;
import sdkgen.verified.*;

/** The program of tests/rigs/faults/soak.py that generates text. */
public final class GenerationSoak {
  private GenerationSoak() {}

  public static void main(String[] arguments) throws Exception {
    LoadOptions options = new LoadOptions().cacheFolder(new File(arguments[0])).intraOpThreads(1);
    Chat chat = Chat.load(source("chat"), options);
    Writer writer = Writer.load(source("writer"), options);
    for (int round = 0; round < Integer.parseInt(arguments[2]); round++) {
      for (int i = 0; i < Integer.parseInt(arguments[3]); i++) {
        converse(chat, i);
        writer.complete("Once", new GenerationOptions().seed(i).maxTokens(1 + i % 20)).collect();
      }
      for (int i = 0; i < Integer.parseInt(arguments[4]); i++) {
        Chat closing = Chat.load(source("chat"), options);
        Reply reply = closing.conversation().send("a");
        fails(ErrorCode.CLOSED, "", () -> reply.collect(piece -> closing.close()));
      }
      System.out.println("round " + HeldCounts.now());
      new FileOutputStream(arguments[1]).close();
    }
  }

  private static void converse(Chat chat, int turn) {
    Conversation talk = chat.conversation("Be brief");
    Cancellation stop = new Cancellation();
    talk.send("a", new GenerationOptions().cancellation(stop)).collect(piece -> stop.cancel());
    assertThrows(AssertionError.class, () -> talk.send("b").collect(piece -> fail()));
    invalid("topP", () -> talk.send("c", new GenerationOptions().topP(2)).collect());
    assertEquals(StopReason.STOP_TOKEN, talk.send("d").collectAsync(piece -> {}).join().getReason());
    // The others are left to the collector.
    if (turn % 8 != 0) {
      talk.close();
    }
  }
}
