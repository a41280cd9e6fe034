package sdkgen.runner;

import sdkgen.runtime.LoadOptions;
import sdkgen.runtime.Model;
import sdkgen.runtime.ModelOutputs;
import sdkgen.runtime.ModelSource;
import sdkgen.runtime.Value;

/** Calls one model's typed API. Values are in the order of its generated signature. */
interface Driver {
  LoadOptions defaultOptions();

  Model load(ModelSource source, LoadOptions options);

  ModelOutputs run(Model model, Value[] inputs);

  Value[] values(ModelOutputs outputs);
}
