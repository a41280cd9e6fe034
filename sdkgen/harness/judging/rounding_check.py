"""Tells a wrong result from a model that amplifies rounding, as quantized ones can.

Such a model's outputs change within one ONNX Runtime with whether it packs weights. Only those
outputs get another reference. To find them, this file runs as a script under the SDK's version.
"""

import math
import pickle
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from sdkgen.cases import Limits
from sdkgen.errors import SdkgenError
from sdkgen.harness.failure import Failure
from sdkgen.harness.judging.compare import Noise, compare_output
from sdkgen.harness.judging.expectation import Expectation
from sdkgen.harness.judging.reference import Reference
from sdkgen.harness.protocol.value_file import Value
from sdkgen.harness.results import CaseResult
from sdkgen.model.spec import ModelSpec
from sdkgen.toolchain.onnx_runtime import installed_package
from sdkgen.toolchain.pinned_python import run_with_runtime


def judged_twice(
    judge: Callable[[Mapping[str, Value | Noise]], CaseResult],
    model: Path,
    spec: ModelSpec,
    expectation: Expectation,
    limits: Limits,
) -> CaseResult:
    result = judge(expectation.outputs)
    if result.failure != Failure.MISMATCH or expectation.is_given or result.runtime is None:
        return result
    try:
        mapped, packed = _outputs_of(result.runtime, (model, spec, expectation.inputs))
    except SdkgenError:
        return result
    alike = mapped if result.weights == "mapped" else packed
    wrong = (output.name for output in result.outputs if not output.ok)
    gaps = (compare_output(name, mapped[name], packed[name], limits.tolerances) for name in wrong)
    if unsteady := {gap.name: gap.max_abs_error for gap in gaps if not gap.ok}:
        result = judge({**expectation.outputs, **{name: alike[name] for name in unsteady}})
        spread = max(math.inf if error is None else error for error in unsteady.values())
        note = (
            f"The model amplifies rounding: in onnxruntime {result.runtime} itself, packing the "
            f"weights changes {', '.join(map(repr, unsteady))} by up to {spread:.2g}. So the "
            f"reference was that version with {result.weights} weights. Another processor may "
            "differ as much. Realistic --data may steady it."
        )
    elif judge({**expectation.outputs, **alike}).failure != Failure.MISMATCH:
        note = (
            f"onnxruntime {result.runtime} gives the SDK's result in Python too, so it is that "
            f"version which differs from {installed_package().version}. Try another runtime."
        )
    else:
        return result
    return replace(result, notes=(*result.notes, note))


def _outputs_of(runtime: str, request: object) -> list[dict[str, Value]]:
    """With mapped weights, and with packed ones."""
    with tempfile.TemporaryDirectory(prefix="sdkgen-") as folder:
        exchange = Path(folder, "values")
        exchange.write_bytes(pickle.dumps(request))
        run_with_runtime(runtime, Path(__file__), exchange)
        return list(pickle.loads(exchange.read_bytes()))


def _answer(exchange: Path) -> None:
    model, spec, inputs = pickle.loads(exchange.read_bytes())
    outputs = [Reference(model, spec, weights).run(inputs) for weights in ("mapped", "heap")]
    exchange.write_bytes(pickle.dumps(outputs))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
