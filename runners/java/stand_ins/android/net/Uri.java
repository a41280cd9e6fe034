package android.net;

import java.net.URI;
import java.nio.charset.StandardCharsets;

/** A stand-in. */
public final class Uri {
  private final URI uri;

  private Uri(URI uri) {
    this.uri = uri;
  }

  public static Uri parse(String text) {
    return new Uri(URI.create(text));
  }

  public static String decode(String text) {
    return URI.create("/" + text).getPath().substring(1);
  }

  public static String encode(String text, String allowed) {
    StringBuilder encoded = new StringBuilder();
    for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
      boolean plain =
          unit > 0
              && (Character.isLetterOrDigit(unit) || ("_-!.~'()*" + allowed).indexOf(unit) >= 0);
      encoded.append(plain ? String.valueOf((char) unit) : String.format("%%%02X", unit));
    }
    return encoded.toString();
  }

  public String getPath() {
    return uri.getPath();
  }

  public String getScheme() {
    return uri.getScheme();
  }

  public String getAuthority() {
    return uri.getAuthority();
  }

  @Override
  public String toString() {
    return uri.toString();
  }
}
