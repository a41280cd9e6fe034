"""Models far larger than usual compile, load and run. benchmarks/scale.py times them."""

import numpy as np
import pytest

from sdkgen.cases import HOST, Case, Limits
from sdkgen.harness.execution import execute
from sdkgen.harness.launcher import harness_sdk
from sdkgen.harness.protocol.job import Job
from sdkgen.harness.sites.opening import open_site
from sdkgen.model.limits import LIMITS
from sdkgen.model.reader import read_model
from sdkgen.sizes import GIB, KIB
from tests.rigs import models
from tests.rigs.models import large_models

long = pytest.mark.long


def outcome_of(path, inputs, binding="jni"):
    sdk = harness_sdk({"Large": read_model(path)})
    job, case = Job(sdk.models[0], path, inputs), Case(binding=binding, weights="mapped")
    with open_site(HOST) as site:
        [outcome] = execute(site, case, sdk, [job], Limits())
    assert outcome.failure is None, f"{outcome.failure}\n{outcome.log}"
    return outcome


@pytest.mark.parametrize(
    ("binding", "count"),
    [
        ("jni", 1000),
        pytest.param("objc", 1000, marks=long),
        pytest.param("react-native", 1000, marks=long),
        pytest.param("jni", LIMITS["Ports"].most, marks=long),
    ],
)
def test_many_inputs_and_outputs(tmp_path, binding, count):
    inputs = {f"in{i}": np.full(1 + i % 3, i, np.float32) for i in range(count)}

    outputs = outcome_of(large_models.with_ports(tmp_path, count), inputs, binding).outputs

    assert [outputs[f"out{i}"].tolist() for i in range(count)] == [
        (-value).tolist() for value in inputs.values()
    ]


def test_the_longest_names(tmp_path):
    name = "😀" * (LIMITS["NameBytes"].most // 4)
    port = models.tensor(name, shape=[name])
    path = models.save(models.model([], [port], [port]), tmp_path / "model.onnx")

    assert outcome_of(path, {name: np.float32([7])}).outputs[name].tolist() == [7]


@long
def test_100_000_nodes(tmp_path):
    count, expected = 100_000, np.ones(4, np.float32)
    for i in range(0, count, 2):
        expected = -(expected + np.float32(i / count))

    outcome = outcome_of(large_models.with_nodes(tmp_path, count), {"x": np.ones(4, np.float32)})

    assert outcome.outputs["y"] == pytest.approx(expected)


def summed(folder, count, **size):
    path = large_models.with_sparse_weights(folder, count, **size)
    outcome = outcome_of(path, {"row": np.array([-1])})
    assert outcome.outputs["y"].tolist() == [[sum(large_models.marked_tables(count))] * 4]
    return outcome


@long
def test_10_gib_of_sparse_weights_are_mapped(disk_path):
    outcome = summed(disk_path, 1024)

    assert (outcome.whole("mapped_bytes"), outcome.whole("copied_bytes")) == (10 * GIB, 0)


@long
def test_more_weights_than_a_process_may_have_mappings(disk_path):
    assert summed(disk_path, 70_000, size=4 * KIB).whole("mapped_bytes") == 32_768 * 4 * KIB


@long
def test_a_tree_ensemble_of_a_million_nodes(tmp_path):
    path = large_models.with_trees(tmp_path, 340_000)

    assert outcome_of(path, {"x": np.float32([[1]])}).outputs["y"].tolist() == [[340_000]]


@long
def test_a_vocabulary_of_a_million_words(tmp_path):
    path = large_models.with_vocabulary(tmp_path, 1_000_000)

    assert outcome_of(path, {"x": np.array([999_999])}).outputs["y"].tolist() == ["word999999"]
