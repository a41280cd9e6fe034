package com.facebook.react.bridge;

/** A stand-in. */
public interface NativeModule {}
