from pathlib import Path

from sdkgen.harness.judging.reference import Reference


def reference_outputs(model: Path, spec, inputs):
    return Reference(model, spec).run(inputs)
