package sdkgen.runtime;

/** The JNI bridge for text. */
final class TextNative {
  private TextNative() {}

  static native long open(NativeResource model, String description);

  static native long share(NativeResource task);

  static native int size(NativeResource task);

  static native int maxTokens(NativeResource task);

  /** {@code pairs} may be null, and {@code maxTokens} counts only if {@code hasMaxTokens}. */
  static native Tokens encode(
      NativeResource task,
      String[] texts,
      String[] pairs,
      boolean addSpecialTokens,
      boolean hasMaxTokens,
      int maxTokens,
      int padTo);

  static native String decode(NativeResource task, long[] ids, boolean skipSpecialTokens);

  /** Negative if there is no such token. */
  static native int idOf(NativeResource task, String token);

  static native String tokenOf(NativeResource task, long id);

  static native float[][] embed(
      NativeResource task,
      NativeResource reservation,
      String[] texts,
      String[] settings,
      NativeResource cancellation);

  static native Label[] classify(
      NativeResource task,
      NativeResource reservation,
      String text,
      String pair,
      int count,
      String[] settings,
      NativeResource cancellation);
}
