package com.facebook.react;

import com.facebook.react.bridge.NativeModule;
import com.facebook.react.bridge.ReactApplicationContext;
import com.facebook.react.module.model.ReactModuleInfoProvider;

/** A stand-in. */
public abstract class BaseReactPackage {
  public abstract NativeModule getModule(String name, ReactApplicationContext context);

  public abstract ReactModuleInfoProvider getReactModuleInfoProvider();
}
