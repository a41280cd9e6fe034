package sdkgen.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A model's native text or picture task, and the two ways to call it. The model closes it. */
abstract class TaskCalls extends NativeResource {
  /** One call whose arguments have been checked. The last two parameters may be null. */
  interface Call<T> {
    T make(
        NativeResource task,
        NativeResource reservation,
        String[] settings,
        NativeResource cancellation);
  }

  private final Model model;

  TaskCalls(Model model, long handle) {
    super(handle);
    this.model = model;
  }

  /** A new handle to the same native task. */
  abstract long share();

  /** {@code options} may be null. */
  final <T> T call(RunOptions options, Supplier<Call<T>> checked) {
    Call<T> call = checked.get();
    // Closing the model waits for the reservation before it closes this task.
    try (NativeResource reservation = new NativeResource(Native.reserve(model, true)) {}) {
      return make(call, this, reservation, options);
    }
  }

  /** The caller may close the model as soon as this returns. Every failure goes to the future. */
  final <T> CompletableFuture<T> callAsync(RunOptions options, Supplier<Call<T>> checked) {
    return callAsync(options, checked, unwanted -> {});
  }

  /** {@code discard} gets a result that came too late for its future. */
  final <T> CompletableFuture<T> callAsync(
      RunOptions options, Supplier<Call<T>> checked, Consumer<T> discard) {
    RunOptions own = options == null ? new RunOptions() : options.copy();
    return new Background<T>(own).start(checked, discard);
  }

  /** {@code String.join} would need Android 8. */
  static String join(String... pieces) {
    int length = 0;
    for (String piece : pieces) {
      length += piece.length();
    }
    char[] text = new char[length];
    int end = 0;
    for (String piece : pieces) {
      piece.getChars(0, piece.length(), text, end);
      end += piece.length();
    }
    return new String(text);
  }

  private static <T> T make(
      Call<T> call, NativeResource task, NativeResource reservation, RunOptions options) {
    return options == null
        ? call.make(task, reservation, null, null)
        : call.make(
            task,
            reservation,
            options.settings.toArray(),
            Cancellation.resourceOf(options.cancellation));
  }

  /** What an asynchronous call holds from the time it is accepted until it ends. */
  private final class Background<T> {
    private final RunOptions options;
    private Call<T> call;
    private NativeResource reservation;
    private NativeResource task;

    Background(RunOptions options) {
      this.options = options;
    }

    CompletableFuture<T> start(Supplier<Call<T>> checked, Consumer<T> discard) {
      Task<T> work =
          new Task<>(
              options.cancellation, () -> closeAll(new NativeResource[] {reservation, task}));
      options.cancellation = work.cancellation;
      return work.start(
          options.executor,
          () -> accept(checked.get()),
          () -> make(call, task, reservation, options),
          discard);
    }

    private void accept(Call<T> accepted) {
      call = accepted;
      // The app's own executor may need the very thread that closes the model.
      reservation = new NativeResource(Native.reserve(model, options.executor == null)) {};
      task = new NativeResource(share()) {};
    }
  }
}
