package com.example.chat;

import java.util.Scanner;

/** Chats in a terminal. Its argument is the model's path, and each line of input is a message. */
public final class ChatProgram {
  private ChatProgram() {}

  public static void main(String[] arguments) {
    GenerationOptions options = new GenerationOptions().temperature(0.7).topP(0.9).maxTokens(256);
    try (Chat model = Chat.load(ModelSource.path(arguments[0]));
        Conversation talk = model.conversation("Answer briefly.");
        Scanner input = new Scanner(System.in)) {
      while (input.hasNextLine()) {
        GenerationResult result = talk.send(input.nextLine(), options).collect(ChatProgram::show);
        System.out.printf("%n[%.0f tokens a second]%n", result.getTokensPerSecond());
        if (result.getReason() == StopReason.CONTEXT_FULL) {
          System.out.println("The conversation has filled the model's context.");
          return;
        }
      }
    }
  }

  /** A terminal would obey the control characters in a model's text. */
  private static void show(String piece) {
    System.out.print(piece.replaceAll("[\\p{Cc}&&[^\\n\\t]]", ""));
    System.out.flush();
  }
}
