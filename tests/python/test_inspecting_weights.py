"""What `inspect` says of copies of weights. tests/native holds the figures to real loads."""

from pathlib import Path

import pytest
from onnx import helper

from sdkgen.inspection.findings import Deployment
from sdkgen.inspection.report import inspect_model
from sdkgen.model.skeleton import point_at
from sdkgen.sizes import MIB
from tests.rigs import models
from tests.rigs.models import node
from tests.rigs.models.weight_uses import HALF, dequantized, in_blocks, plain

COLUMNS = 48


def saved(folder, make, *arguments, millions=16):
    """The model with that many Mi elements in its weight, which is a sparse file."""
    proto = make(*arguments, columns=COLUMNS)
    weight = max(proto.graph.initializer, key=lambda tensor: len(tensor.raw_data))
    columns = millions * MIB // models.WIDTH
    size = len(weight.raw_data) // COLUMNS * columns
    weight.dims[list(weight.dims).index(COLUMNS)] = columns
    weight.ClearField("raw_data")
    point_at(weight, {"location": "w.bin"}, 0, size)
    with (folder / "w.bin").open("wb") as sparse:
        sparse.truncate(size)
    return models.save(proto, folder / "m.onnx")


def told(path, runtime="1.28.0", target="jvm", **options):
    findings = inspect_model(path, Deployment(runtime, [target], options)).findings
    return {finding.code: str(finding) for finding in findings if finding.code != "DYNAMIC_SHAPE"}


def test_a_tied_embedding_is_not_said_to_be_in_place(sdkgen, tmp_path):
    text = sdkgen("inspect", saved(tmp_path, plain, "tied"))

    assert "In place   0 B of 64.0 MiB (0.0%) in cached mode" in text
    assert "Cached     64.0 MiB packed, 64.0 MiB folded" in text
    assert "First load At least 64.0 MiB of private memory" in text


def test_one_small_copy_keeps_the_share_below_all(sdkgen, tmp_path):
    proto = helper.ModelProto.FromString(saved(tmp_path, plain, "Gather").read_bytes())
    proto.graph.initializer.append(models.weight("small", 0, (models.WIDTH, 4)))
    proto.graph.node.append(node("Transpose", ["small"], ["t"]))
    proto.graph.node.append(node("Add", ["t", "x"], ["sum"]))

    assert "(99.9%)" in sdkgen("inspect", models.save(proto, Path("m.onnx")))


def test_the_ort_format_gets_no_share(sdkgen, tmp_path):
    assert "In place   Not predicted" in sdkgen("inspect", models.in_ort_format(tmp_path))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": "mapped"}, "In mapped mode"),
        ({"weights": "heap"}, "In heap mode"),
        ({"cache_budget": MIB}, "The cache would need 128.0 MiB"),
        ({"providers": ["xnnpack"]}, "With xnnpack"),
        ({"providers": ["coreml"]}, "64.0 MiB copied by the provider"),
    ],
)
def test_copies_that_no_cache_takes_are_named_with_the_cause(tmp_path, options, cause):
    path = saved(tmp_path, plain, "tied")

    assert not told(path)
    assert cause in told(path, **options)["PRIVATE_WEIGHTS"]
    assert "memory: 64.0 MiB" in told(path, **options)["PRIVATE_WEIGHTS"]


def test_a_cached_load_that_cannot_fit_is_foretold(tmp_path):
    path = saved(tmp_path, plain, "MatMul")

    assert "about 64.0 MiB" in told(path, weights="cached", cache_budget=MIB)["CACHE_BUDGET"]


def test_what_only_x86_copies_is_no_warning_for_phones(tmp_path):
    path = saved(tmp_path, plain, "Conv")

    assert "reordered (on x86 only)" in told(path, weights="heap")["PRIVATE_WEIGHTS"]
    assert not told(path, target="android", weights="heap")


@pytest.mark.parametrize(
    ("model", "settings", "fix"),
    [
        ((dequantized, "Conv"), {}, 'session.disable_quant_qdq = "1"'),
        ((dequantized, "MatMul"), {"runtime": "1.24.2"}, "Set the runtime to 1.28.0"),
        ((dequantized, "MatMul"), {"optimization": "basic"}, "Leave out the option optimization"),
        ((in_blocks, 4, 4), {"weights": "mapped"}, "Leave out the option weights"),
        ((in_blocks, 8, 0), {}, "accuracy_level = 4"),
        ((plain, "two MatMuls", HALF), {}, "in float32"),
    ],
)
def test_a_copy_in_every_run_is_named_with_a_fix_that_suits_it(tmp_path, model, settings, fix):
    message = told(saved(tmp_path, *model), **settings)["COPIED_EACH_RUN"]

    assert "takes up to 64.0 MiB" in message
    assert fix in message


def test_a_weight_that_the_load_requantizes_is_named(tmp_path):
    path = saved(tmp_path, dequantized, "MatMul")

    assert "The first load rewrites" in told(path)["REQUANTIZED_WEIGHTS"]
    assert not told(path, config={"session.disable_quant_qdq": "1"})


def test_halves_are_named_only_if_they_are_widened(tmp_path):
    path = saved(tmp_path, plain, "MatMul", HALF)

    assert "copy of 64.0 MiB. The first load" in told(path)["HALF_WEIGHTS"]
    assert "Every load" in told(path, weights="mapped")["HALF_WEIGHTS"]
    assert not told(saved(tmp_path, plain, "Gather", HALF))


@pytest.mark.parametrize("make", [models.in_constant_node, models.in_subgraphs, models.in_function])
def test_weights_are_followed_wherever_they_are_stored(tmp_path, make):
    path = models.save(make(), tmp_path / "m.onnx")

    report = inspect_model(path, Deployment("1.28.0", ["jvm"], {"weights": "heap"})).to_dict()

    assert report["forecast"]["private_bytes"] == report["weights"]["total_bytes"] > 0


def test_a_weight_that_is_doubled_millions_of_times_is_still_inspected(sdkgen):
    def twice(level):
        nodes = [node(f"F{level - 1}", [a], [b], domain="local") for a, b in ("xh", "hy")]
        body = nodes if level else [node("Concat", ["x", "x"], ["y"], axis=0)]
        return helper.make_function("local", f"F{level}", ["x"], ["y"], body, [])

    nodes = [node("F23", ["w"], ["wide"], domain="local"), node("MatMul", ["x", "wide"], ["y"])]
    functions = map(twice, range(24))
    proto = models.chain(nodes, [models.weight("w", 0)], domains=["local"], functions=functions)

    assert "Concat(1)" in sdkgen("inspect", models.save(proto, Path("m.onnx")))
