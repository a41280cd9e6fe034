package sdkgen.runtime;

/** The JNI bridge for generating text. In a history, each message is followed by its reply. */
final class GenerationNative {
  private GenerationNative() {}

  static native GenerationResult complete(
      NativeResource model,
      NativeResource task,
      String prompt,
      String[] settings,
      NativeResource cancellation,
      TextListener listener);

  static native long open(
      NativeResource model, NativeResource task, String system, String[] history);

  static native GenerationResult send(
      NativeResource conversation,
      String message,
      String[] settings,
      NativeResource cancellation,
      TextListener listener);

  static native String[] history(NativeResource conversation);

  static native void close(NativeResource conversation);
}
