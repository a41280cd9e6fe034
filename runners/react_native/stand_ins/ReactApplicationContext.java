package com.facebook.react.bridge;

/** A stand-in. */
public final class ReactApplicationContext {}
