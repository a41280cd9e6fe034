package android.annotation;

/** A stand-in. */
public @interface SuppressLint {
  String[] value();
}
