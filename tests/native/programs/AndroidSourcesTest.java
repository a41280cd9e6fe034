package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import android.content.Context;
import android.content.res.AssetFileDescriptor;
import android.net.Uri;
import java.io.File;
import java.io.FileNotFoundException;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.Robolectric;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Config;
import sdkgen.verified.*;

/**
 * Android's own AssetManager, Resources, Uri and ContentResolver, over a real APK. Compressed entries
 * are not here, because Robolectric gives them a descriptor and Android does not.
 */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 34)
public final class AndroidSourcesTest {
  private final Context context = RuntimeEnvironment.getApplication();

  private void loadsInPlace(ModelSource source) {
    LoadReport report = checkedLoad(source, new LoadOptions().weights(WeightsMode.MAPPED));
    assertEquals(report.toString(), Route.IN_PLACE, report.getRoute());
    assertEquals(report.toString(), 2 << 20, report.getMappedBytes());
  }

  private ModelSource uri(String text) {
    return ModelSource.uri(context, Uri.parse(text));
  }

  @Test
  public void aStoredAssetAndItsWeightsAreUsedInsideTheApk() throws Exception {
    loadsInPlace(ModelSource.asset(context, "stored.onnx"));
    loadsInPlace(ModelSource.asset(context, "packed/Layers.onnx"));
    loadsInPlace(uri("file:///android_asset/stored.onnx"));
    try (AssetFileDescriptor descriptor = context.getAssets().openFd("stored.onnx")) {
      loadsInPlace(ModelSource.descriptor(descriptor));
    }
  }

  @Test
  public void rawResourcesLoad() {
    loadsInPlace(uri("android.resource://sdkgen.tests/raw/stored"));
    int id = context.getResources().getIdentifier("stored", "raw", "sdkgen.tests");
    loadsInPlace(ModelSource.resource(context, id));
  }

  @Test
  public void contentAndFileUrisLoad() {
    Robolectric.setupContentProvider(Documents.class, "documents");
    loadsInPlace(uri("content://documents/Layers.onnx"));
    loadsInPlace(ModelSource.uri(context, Uri.fromFile(new File("Layers.onnx"))));
    loadsInPlace(uri("content://documents/packed/Layers.onnx").withWeights("Layers.weights", uri("content://documents/packed/Layers.weights")));
    fails(ErrorCode.FILE_NOT_FOUND, "content://documents/absent", () -> Layers.load(uri("content://documents/absent")));
    fails(ErrorCode.FILE_UNREADABLE, "no grant", () -> Layers.load(uri("content://documents/secret")));
    fails(ErrorCode.FILE_UNREADABLE, "Unknown URI", () -> Layers.load(uri("content://documents/unknown")));
  }

  @Test
  public void badAssetsAreToldApart() {
    fails(ErrorCode.FILE_NOT_FOUND, "src/main/assets", () -> Layers.load(ModelSource.asset(context, "absent.onnx")));
    fails(ErrorCode.IS_FOLDER, "packed", () -> Layers.load(ModelSource.asset(context, "packed")));
    fails(ErrorCode.WEIGHTS_MISSING, "Layers.weights", () -> Layers.load(ModelSource.asset(context, "alone.onnx")));
  }

  @Test
  public void aMissingFileKeepsAndroidsExceptionAsItsCause() {
    ModelSource absent = ModelSource.asset(context, "absent.bin");
    ModelSource packed = ModelSource.path("packed/Layers.onnx").withWeights("Layers.weights", absent);

    Throwable model = fails(ErrorCode.FILE_NOT_FOUND, "absent.bin", () -> Layers.load(absent));
    Throwable weights = fails(ErrorCode.WEIGHTS_MISSING, "'Layers.weights'", () -> Layers.load(packed));

    assertEquals(FileNotFoundException.class, model.getCause().getClass());
    assertEquals(FileNotFoundException.class, weights.getCause().getClass());
  }
}
