package com.facebook.react.module.model;

import java.util.Map;

/** A stand-in. */
public interface ReactModuleInfoProvider {
  Map<String, ?> getReactModuleInfos();
}
