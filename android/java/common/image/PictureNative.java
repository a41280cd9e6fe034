package sdkgen.runtime;

/** The JNI bridge for pictures. Callers that hold no handle call {@link ModelRuntime#start}. */
final class PictureNative {
  private PictureNative() {}

  /** Throws unless the picture's size, strides and buffers fit together. It reads no pixel. */
  static native void check(Picture picture);

  /** The power of two by which a decoder should divide the sides. It throws if they are huge. */
  static native int decodingDivisor(int width, int height);

  static native long open(NativeResource model, String description);

  static native long share(NativeResource task);

  /**
   * Returns the tensor's handle. {@code placement} receives the picture's width and height, then
   * the scale and then the offset, each for x and y. {@code cancellation} may be null.
   */
  static native long prepare(
      NativeResource task,
      int input,
      Picture picture,
      NativeResource cancellation,
      double[] placement);

  static native Label[] classify(
      NativeResource task,
      NativeResource reservation,
      Picture picture,
      int count,
      String[] settings,
      NativeResource cancellation);
}
