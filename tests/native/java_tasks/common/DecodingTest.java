package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.junit.Test;
import sdkgen.verified.*;

/** Not final, so that Robolectric can run it too. */
public class DecodingTest {
  /** The files that the platform decodes. */
  protected String names() {
    return ".*\\.(jpg|png)";
  }

  @Test
  public void filesAreDecodedAndTurnedAsPillowDoes() throws Exception {
    String[] names = new File("pictures").list((folder, name) -> name.matches(names()));
    assertTrue(names.length > 20);
    for (String name : names) {
      assertDecoded(name, Picture.decode(new File("pictures", name)));
    }
  }

  @Test
  public void bytesAndStreamsAreDecoded() throws Exception {
    String name = "turned_6.jpg";
    Picture picture = Picture.decode(bytesOf("pictures/" + name));

    assertDecoded(name, picture);
    assertEquals("Picture(6 by 8)", picture.toString());
    assertEquals("Picture(8 by 6)", picture.rotated(-90).toString());
    try (InputStream stream = new FileInputStream("pictures/" + name)) {
      assertDecoded(name, Picture.decode(stream));
    }
  }

  @Test
  public void aHugePictureKeepsTheCoordinatesOfItsFullSize() {
    Picture picture = Picture.decode(new File("huge.png"));

    try (PreparedPicture<UInt8Tensor> input = detector().prepareImage(picture)) {
      assertEquals(6000, picture.getWidth());
      assertEquals(3000, input.getPictureHeight());
      assertEquals(6000, input.toPictureX(8.0), 1e-6);
    }
  }

  @Test
  public void aTinyFileThatDeclaresAnEnormousSizeIsRefused() {
    fails(ErrorCode.LIMIT_EXCEEDED, "20000 by 20000", () -> Picture.decode(new File("enormous.png")));
  }

  @Test
  public void aFileThatIsCutAnywhereIsRefused() throws Exception {
    for (String format : new String[] {"jpg", "png", "webp"}) {
      byte[] whole = bytesOf("pictures/turned_6." + format);
      // A PNG's last checksum is not read.
      for (int size = 0; size < whole.length - (format.equals("png") ? 4 : 0); size++) {
        byte[] cut = Arrays.copyOf(whole, size);
        fails(ErrorCode.NOT_A_PICTURE, "cut short", () -> Picture.decode(cut));
      }
    }
  }

  @Test
  public void whatIsNoPictureIsNamed() throws Exception {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("the line dropped");
          }
        };

    fails(ErrorCode.FILE_NOT_FOUND, "absent.jpg", () -> Picture.decode(new File("absent.jpg")));
    fails(ErrorCode.IS_FOLDER, "pictures", () -> Picture.decode(new File("pictures")));
    fails(ErrorCode.NOT_A_PICTURE, "colours.txt", () -> Picture.decode(new File("colours.txt")));
    fails(ErrorCode.NOT_A_PICTURE, "The array is no picture", () -> Picture.decode(new byte[100]));
    fails(ErrorCode.FILE_UNREADABLE, "the line dropped", () -> Picture.decode(broken));
    invalid("'file' is null", () -> Picture.decode((File) null));
  }
}
