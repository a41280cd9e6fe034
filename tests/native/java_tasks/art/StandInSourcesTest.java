package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import android.content.Context;
import android.net.Uri;
import java.io.File;
import org.junit.Test;
import sdkgen.verified.*;

/** What Robolectric cannot show: compressed assets, and descriptors that have no path. */
public final class StandInSourcesTest {
  private final Context context = Context.class.getConstructor(File.class).newInstance(new File("stand_in.apk"));

  public StandInSourcesTest() throws Exception {}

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
  public void aPictureIsDecodedFromAnAssetOrAUri() throws Exception {
    assertDecoded("turned_6.jpg", Picture.decode(context, Uri.parse("file:///android_asset/turned_6.jpg")));
    assertDecoded("turned_6.jpg", Picture.decode(context, shared("pictures/turned_6.jpg")));
    fails(ErrorCode.NOT_A_PICTURE, "content://", () -> Picture.decode(context, shared("colours.txt")));
  }
}
