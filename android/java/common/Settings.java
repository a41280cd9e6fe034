package sdkgen.runtime;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Options on their way to native code, each as three strings: option, name and value. */
final class Settings {
  private final Map<String, String[]> settings = new LinkedHashMap<>();

  void put(String option, String name, String value) {
    ModelException.notNull(name, option);
    ModelException.notNull(value, option);
    settings.put(option + ' ' + name, new String[] {option, name, value});
  }

  void put(String option, String value) {
    put(option, "", value);
  }

  void put(String option, long value) {
    put(option, Long.toString(value));
  }

  void put(String option, boolean value) {
    put(option, value ? 1 : 0);
  }

  void put(String option, Enum<?> value) {
    put(option, ModelException.notNull(value, option).ordinal());
  }

  void put(String option, File value) {
    put(option, ModelException.notNull(value, option).getAbsolutePath());
  }

  /** Whether an option that takes one value was given one. */
  boolean has(String option) {
    return settings.containsKey(option + ' ');
  }

  /** Appends a setting that never replaces an earlier one. */
  void add(String option, String name, String value) {
    settings.put(Integer.toString(settings.size()), new String[] {option, name, value});
  }

  void putAll(Settings other) {
    settings.putAll(other.settings);
  }

  String[] toArray() {
    List<String> flat = new ArrayList<>();
    for (String[] setting : settings.values()) {
      Collections.addAll(flat, setting);
    }
    return flat.toArray(new String[0]);
  }

  static long size(long number) {
    if (number < 0) {
      throw ModelException.invalid("A size cannot be negative: " + number + ".");
    }
    return number;
  }
}
