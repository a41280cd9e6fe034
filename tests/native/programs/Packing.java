import sdkgen.verified.*;

/** Loads a model with mapped weights on the named provider, and logs the session's settings. */
public final class Packing {
  private Packing() {}

  public static void main(String[] arguments) {
    LoadOptions options = new LoadOptions().provider(Provider.named(arguments[0]));
    options.weights(WeightsMode.MAPPED).logSeverity(LogSeverity.INFO);
    try (Layers model = Layers.load(ModelSource.path("Layers.onnx"), options)) {
      model.run(Float32Tensor.allocate(1, 256)).close();
      LoadReport report = model.loadReport();
      System.out.println("result " + report.getWeights() + " " + report.getProviders() + report.getNotes());
    }
  }
}
