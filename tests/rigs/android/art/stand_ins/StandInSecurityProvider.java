import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.Provider;
import java.security.SecureRandomSpi;

/** Stands in for Conscrypt, which Debian lacks. It has only what names temporary files. */
public final class StandInSecurityProvider extends Provider {
  private static final long serialVersionUID = 1L;

  public StandInSecurityProvider() {
    super("StandIn", 1, "");
    put("SecureRandom.SHA1PRNG", KernelRandom.class.getName());
  }

  /** Reads the kernel's random bytes. */
  public static final class KernelRandom extends SecureRandomSpi {
    private static final long serialVersionUID = 1L;

    @Override
    protected void engineSetSeed(byte[] seed) {}

    @Override
    protected byte[] engineGenerateSeed(int count) {
      byte[] seed = new byte[count];
      engineNextBytes(seed);
      return seed;
    }

    @Override
    protected void engineNextBytes(byte[] bytes) {
      try (DataInputStream source = new DataInputStream(new FileInputStream("/dev/urandom"))) {
        source.readFully(bytes);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
