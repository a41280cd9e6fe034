"""`verify` on real exports: each passes as it is, and fails with any one fault."""

import math

import numpy as np
import pytest

from sdkgen.cases import Case
from sdkgen.harness.graphs.dependencies import nested_nodes
from sdkgen.harness.launcher import harness_sdk
from sdkgen.harness.verification import verify
from sdkgen.model.reader import read_model
from sdkgen.model.skeleton import read_skeleton
from sdkgen.model.weight_files import find_weight_file
from tests.rigs.faults import mutants
from tests.rigs.models.exported import REAL_MODELS

pytestmark = pytest.mark.long

QUICK = {"runs": 1, "warm_loads": 0}


@pytest.fixture(params=REAL_MODELS)
def model(request):
    return REAL_MODELS[request.param]()


def with_a_changed_weight(model, folder):
    """A copy in which a tenth of one weight, in the middle of the model, is in reverse order."""
    skeleton = read_skeleton(model)
    products = ("Conv", "DequantizeLinear", "MatMul", "MatMulNBits")
    read = {
        n
        for node in nested_nodes(skeleton.proto.graph.node)
        if node.op_type in products
        for n in node.input
    }
    weights = [w for w in skeleton.weights if w.tensor.name in read and w.size > 100_000]
    weight = weights[len(weights) // 2]
    folder.mkdir()
    files = {name: find_weight_file(model, name) for name in read_model(model).weight_files}
    for name, path in {model.name: model, **files}.items():
        (folder / name).write_bytes(path.read_bytes())
    element = f"u{weight.size // math.prod(weight.tensor.dims)}"
    count = math.prod(weight.tensor.dims) // 10
    part = np.memmap(folder / (weight.location or model.name), element, "r+", weight.offset, count)
    part[:] = part[::-1].copy()
    part.flush()
    return folder / model.name, weight.tensor.name


def test_the_unchanged_model_passes(model):
    report = verify(model, [Case(), Case(binding="objc", weights="mapped", runtime="1.24.2")])

    assert [case.status for case in report.cases] == ["passed", "passed"], report.problems()
    assert all("amplifies rounding" in note for note in report.cases[0].notes)


def test_a_changed_weight_fails_at_the_node_that_reads_it(model, disk_path):
    changed, weight = with_a_changed_weight(model, disk_path / "changed")

    [case] = verify(model, deployed=changed, find_wrong_node=True, **QUICK).cases

    assert case.failure == "mismatch"
    assert case.wrong_node, case.notes
    nodes = list(nested_nodes(read_skeleton(model).proto.graph.node))
    forms = {weight, *(node.output[0] for node in nodes if node.input[:1] == [weight])}
    assert case.wrong_node.output in {n.output[0] for n in nodes if forms.intersection(n.input)}


def test_a_fake_stale_cache_fails(model, disk_path):
    older, _ = with_a_changed_weight(model, disk_path / "older")
    templates = mutants.with_fake_stale_cache(disk_path / "templates", older)

    [case] = verify(model, templates=templates, **QUICK).cases

    assert case.failure == "mismatch"
    assert "run 1 of the second launch" in case.reason


def test_each_dropped_input_fails(model, disk_path):
    [generated] = harness_sdk({"Subject": read_model(model)}).models
    # A cache is empty and the switch for it off, so zeros are what those hold anyway.
    filled = [m for m in generated.inputs if "past" not in m.pattern and "cache" not in m.pattern]
    assert filled
    for member in filled:
        templates = mutants.dropping_an_input(disk_path / member.identifier, member.first)

        [case] = verify(model, templates=templates, **QUICK).cases

        assert case.status == "failed", member.pattern


@pytest.mark.parametrize("name", [n for n in REAL_MODELS if "decoder" in n or "SmolLM2" in n])
def test_swapped_outputs_fail(name, disk_path):
    """The other models have one output. These two are neighbouring layers' keys."""
    templates = mutants.swapping_outputs(disk_path / "templates", 1, 2)

    [case] = verify(REAL_MODELS[name](), templates=templates, **QUICK).cases

    assert sum(not output.ok for output in case.outputs) == 2
