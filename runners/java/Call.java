package sdkgen.runner;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sdkgen.runtime.StringTensor;
import sdkgen.runtime.Value;

/** One call to a task API, as sdkgen/harness/protocol/calls.py describes it. */
final class Call {
  final String method;
  final int number;

  /** The texts, or the picture. */
  final List<String> words;

  private final Job job;

  private Call(Job job, String[] all) {
    this.job = job;
    method = all[0];
    number = Integer.parseInt(all[1]);
    words = Arrays.asList(all).subList(2, all.length);
  }

  static List<Call> readAll(Job job) throws IOException {
    List<Call> calls = new ArrayList<>();
    for (Value value : ValueFile.read(job.getFile("calls"))) {
      try (StringTensor words = (StringTensor) value) {
        calls.add(new Call(job, words.toArray()));
      }
    }
    return calls;
  }

  File pictureFile() {
    return job.resolve(words.get(0));
  }
}
