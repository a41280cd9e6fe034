package android.os;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A stand-in that holds strings. */
public class BaseBundle {
  private final Map<String, String> values = new TreeMap<>();

  public String getString(String key) {
    return values.get(key);
  }

  public void putString(String key, String value) {
    values.put(key, value);
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  public Set<String> keySet() {
    return values.keySet();
  }
}
