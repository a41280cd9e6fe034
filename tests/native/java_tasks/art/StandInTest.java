package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import android.content.Context;
import android.graphics.Bitmap;
import android.net.Uri;
import java.io.File;
import org.junit.Test;
import sdkgen.verified.*;

/** What Robolectric cannot show: compressed assets, descriptors with no path and hardware bitmaps. */
public final class StandInTest {
  private final Context context = Context.class.getConstructor(File.class).newInstance(new File("stand_in.apk"));

  public StandInTest() throws Exception {}

  private Uri shared(String file) throws Exception {
    Object resolver = context.getContentResolver();
    return (Uri) resolver.getClass().getMethod("share", File.class).invoke(resolver, new File(file));
  }

  @Test
  public void aTableIsFoundBesideAStoredOrCompressedAsset() {
    checkTable(ModelSource.asset(context, "stored/embedder.onnx"));
    checkTable(ModelSource.asset(context, "compressed/embedder.onnx"));
    checkTable(ModelSource.asset(context, "compressed/embedder.onnx"));
  }

  @Test
  public void aTableLoadsFromADescriptorWithNoPath() throws Exception {
    ModelSource table = ModelSource.uri(context, shared("embedder.onnx.tokenizer"));

    checkTable(ModelSource.uri(context, shared("embedder.onnx")).withTokenizer(table));
  }

  @Test
  public void aHardwareBitmapIsCopiedAndLeftAlone() {
    Bitmap software = Bitmap.createBitmap(pattern(), SIDE, SIDE, Bitmap.Config.ARGB_8888);
    Bitmap bitmap = software.copy(Bitmap.Config.valueOf("HARDWARE"), false);

    assertArrayEquals(pattern(), seen(Picture.of(bitmap)));
    assertFalse(bitmap.isRecycled());
  }

  @Test
  public void aPictureIsDecodedFromAnAssetOrAUri() throws Exception {
    assertDecoded("turned_6.jpg", Picture.decode(context, Uri.parse("file:///android_asset/turned_6.jpg")));
    assertDecoded("turned_6.jpg", Picture.decode(context, shared("pictures/turned_6.jpg")));
    fails(ErrorCode.NOT_A_PICTURE, "content://", () -> Picture.decode(context, shared("colours.txt")));
  }
}
