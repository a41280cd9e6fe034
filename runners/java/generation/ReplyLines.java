package sdkgen.runner;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import sdkgen.runtime.Conversation;
import sdkgen.runtime.GenerationOptions;
import sdkgen.runtime.GenerationResult;
import sdkgen.runtime.Reply;
import sdkgen.runtime.StringTensor;
import sdkgen.runtime.Value;

/** Generates text, and gives the lines of sdkgen/harness/protocol/replies.py. */
final class ReplyLines {
  private static final int FIRST_TEXT = 5;

  private final List<String> lines = new ArrayList<>();

  private ReplyLines() {}

  static Value[] ofChat(Conversation conversation, Call call) {
    try (Conversation talk = conversation) {
      return of(talk::send, call);
    }
  }

  static Value[] of(BiFunction<String, GenerationOptions, Reply> generate, Call call) {
    ReplyLines replies = new ReplyLines();
    for (String text : call.words.subList(FIRST_TEXT, call.words.size())) {
      replies.collect(generate.apply(text, optionsOf(call)));
    }
    String[] all = replies.lines.toArray(new String[0]);
    return new Value[] {StringTensor.of(all, all.length)};
  }

  private static GenerationOptions optionsOf(Call call) {
    GenerationOptions options =
        new GenerationOptions()
            .maxTokens(call.number)
            .topK(Integer.parseInt(call.words.get(2)))
            .topP(Double.parseDouble(call.words.get(3)));
    if (!call.words.get(1).isEmpty()) {
      options.temperature(Double.parseDouble(call.words.get(1)));
    }
    if (!call.words.get(4).isEmpty()) {
      options.seed(Long.parseLong(call.words.get(4)));
    }
    return options;
  }

  private void collect(Reply reply) {
    GenerationResult result = reply.collect(piece -> add("piece", hex(piece)));
    add(
        "reply",
        result.getReason().ordinal(),
        result.getCachedTokenCount(),
        result.getFirstTokenMillis(),
        result.getTokensPerSecond(),
        joined(result.getPromptTokens()),
        joined(result.getGeneratedTokens()),
        hex(result.getText()));
  }

  private void add(String kind, Object... fields) {
    StringBuilder line = new StringBuilder("sdkgen-").append(kind);
    for (Object field : fields) {
      line.append(';').append(field);
    }
    lines.add(line.toString());
    System.out.println(line);
    System.out.flush();
  }

  private static String joined(int[] ids) {
    StringBuilder text = new StringBuilder();
    for (int id : ids) {
      text.append(text.length() == 0 ? "" : ",").append(id);
    }
    return text.toString();
  }

  private static String hex(String text) {
    StringBuilder digits = new StringBuilder();
    for (byte each : text.getBytes(StandardCharsets.UTF_8)) {
      digits.append(Character.forDigit((each >> 4) & 15, 16));
      digits.append(Character.forDigit(each & 15, 16));
    }
    return digits.toString();
  }
}
