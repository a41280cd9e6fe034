import java.io.File;
import java.util.concurrent.atomic.AtomicInteger;
import sdkgen.verified.*;

/** Written for the release. Never change it to make a test pass. */
public final class App {
  public static void main(String[] arguments) throws Exception {
    AtomicInteger reports = new AtomicInteger();
    LoadOptions options =
        Net.defaultOptions()
            .weights(WeightsMode.CACHED)
            .cacheFolder(new File("cache"))
            .cacheBudget(1L << 32)
            .heapFallbackLimit(0)
            .alignWeights(false)
            .checkSymbolicDimensions(true)
            .intraOpThreads(1)
            .interOpThreads(1)
            .optimization(OptimizationLevel.ALL)
            .executionMode(ExecutionMode.SEQUENTIAL)
            .arena(true)
            .memoryPattern(true)
            .logId("app")
            .logSeverity(LogSeverity.ERROR)
            .dimension("batch", 1)
            .config("session.intra_op.allow_spinning", "0")
            .providerPolicy(ProviderPolicy.FALL_BACK)
            .onProgress((stage, done, total) -> reports.incrementAndGet())
            .cancellation(new Cancellation())
            .executor(Runnable::run);
    float[] ones = new float[512];
    java.util.Arrays.fill(ones, 1);
    try (Net net = Net.loadAsync(ModelSource.path("net.onnx"), options).get();
        Float32Tensor x = Float32Tensor.of(ones, 1, 512);
        Net.Outputs outputs =
            net.run(new Net.Inputs().x(x), new Net.Selection().y(), new RunOptions().tag("one"))) {
      LoadReport report = net.loadReport();
      System.out.println("result " + outputs.y().toArray()[511] + " " + (reports.get() > 0));
      System.out.println("cached " + (report.getCachedBytes() >= 1 << 20));
      System.out.println("wrote " + (report.getCacheWrittenBytes() > 0));
    }
    File manifest = new File("packed/scale.manifest.json");
    try (Scale scale = Scale.load(ModelManifest.verify(manifest))) {
      System.out.println("scaled " + scale.run(Float32Tensor.of(ones, 512)).scaled().get(0));
    }
    try {
      Decoder.load(ModelSource.file(new File("absent.onnx"))).close();
    } catch (ModelException failure) {
      System.out.println("refused " + failure.getCode());
    }
  }

  static LoadOptions accelerated() {
    return new LoadOptions()
        .profile("trace")
        .customOpLibrary("libcustom.so")
        .useExtensions()
        .provider(Provider.nnapi().withOption("use_fp16", "1"))
        .provider(Provider.plugin("Mine", "libmine.so"));
  }

  static Int64Tensor step(Decoder decoder, Int64Tensor ids, Float32Tensor past, StringTensor text) {
    Decoder.Inputs inputs = new Decoder.Inputs().inputNewIds(ids).inputClass(text);
    for (int i = 0; i < Decoder.PAST_KEY_INPUT_COUNT; i++) {
      inputs.pastKey(i, past);
    }
    return decoder.run(inputs).output473();
  }
}
