"""Models that amplify rounding until ONNX Runtime disagrees with itself."""

import numpy as np
from onnx import numpy_helper
from onnxruntime.quantization import quantize_dynamic

from sdkgen.cases import Case
from sdkgen.harness.verification import verify
from tests.rigs import models
from tests.rigs.downloads import minilm
from tests.rigs.models import node


def chaotic(seed):
    """x86 lays a convolution out anew unless weights are mapped, and then adds in another order."""
    nodes = [
        node("Conv", ["x", "w"], ["sum"]),
        node("Mul", ["sum", "huge"], ["angle"]),
        node("Sin", ["angle"], ["y"]),
    ]
    weights = [
        models.weight("w", seed, (32, 32, 3, 3)),
        numpy_helper.from_array(np.float32(1e6), "huge"),
    ]
    return models.model(
        nodes, [models.tensor("x", shape=[1, 32, 8, 8])], [models.tensor("y")], weights
    )


def test_it_passes_on_what_onnxruntime_gives_in_the_same_settings_and_nothing_else(disk_path):
    model, other = (models.save(chaotic(seed), disk_path / f"{seed}.onnx") for seed in (0, 1))
    cases = [Case(weights="mapped", runtime="1.24.2")]

    [right] = verify(model, cases, runs=0).cases
    [wrong] = verify(model, cases, runs=0, deployed=other).cases

    assert right.status == "passed", right.reason
    assert any("amplifies rounding" in note for note in right.notes)
    assert wrong.failure == "mismatch"


def test_rounding_in_a_kernel_that_only_the_reference_has_is_no_fault(disk_path):
    """From 1.25 on, these two nodes become one, which rounds its input to 8 bits when packed."""
    integers = np.random.default_rng(0).integers(-99, 99, (models.WIDTH,) * 2, dtype=np.int8)
    values = {"q": integers, "scale": np.float32(0.01), "zero": np.int8(0)}
    nodes = [node("DequantizeLinear", list(values), ["w"]), node("MatMul", ["x", "w"], ["y"])]
    proto = models.chain(nodes, [numpy_helper.from_array(v, name) for name, v in values.items()])
    cases = [Case(weights="heap", runtime="1.24.2")]

    [case] = verify(models.save(proto, disk_path / "m.onnx"), cases).cases

    assert case.status == "passed", case.reason
    assert "So the reference was 1.24.2" in case.notes[-1]


def test_a_dynamically_quantized_minilm_passes(disk_path):
    """One integer that two versions round differently spreads to the whole output."""
    quantize_dynamic(minilm(), disk_path / "m.onnx")

    report = verify(disk_path / "m.onnx")

    assert report.ok, report.problems()


def test_a_fault_of_one_runtime_version_fails_and_is_blamed_on_it(disk_path):
    """1.22 does not square a value when it has no axis to sum over."""
    axes = numpy_helper.from_array(np.zeros(0, np.int64), "axes")
    nodes = [node("ReduceSumSquare", ["x", "axes"], ["y"], noop_with_empty_axes=1)]
    proto = models.model(nodes, [models.tensor("x", shape=[4])], [models.tensor("y")], [axes])

    [case] = verify(models.save(proto, disk_path / "m.onnx"), [Case(runtime="1.22.0")]).cases

    assert case.failure == "mismatch"
    assert any("it is that version which differs" in note for note in case.notes)
