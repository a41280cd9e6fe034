"""Real and very large models, through the command line."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import StringTensorType
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from sdkgen.cli import main
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.model.reader import read_model
from sdkgen.model.synth import synthesize
from sdkgen.schema.sources import SOURCES
from sdkgen.sizes import GIB, MIB
from tests.rigs import models
from tests.rigs.downloads import minilm, synthetic

BOTH = ("--binding", "jni", "--binding", "objc")


@pytest.fixture
def verify(tmp_path):
    def run(model, *options, exit_code=0):
        report = tmp_path / "report.json"
        arguments = ["verify", str(model), "--device", "host", *options, "--json", str(report)]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return json.loads(report.read_text())["cases"]

    return run


def test_minilm_passes_through_both_bindings(verify):
    cases = verify(
        minilm(), *BOTH, "--weights", "mapped", "--weights", "auto", "--dim", "batch_size=2"
    )

    assert [(case["status"], case["weights"]) for case in cases] == 2 * [
        ("passed", "mapped"),
        ("passed", "cached"),
    ]
    assert [output["name"] for output in cases[0]["outputs"]] == ["last_hidden_state"]
    assert [case["log"] for case in cases] == 4 * [""]


def test_1_gib_loads_in_a_small_heap_where_a_byte_array_cannot(verify):
    limits = ("--max-heap", "64M", "--max-private", "32M", "--weights", "mapped")

    path, array = verify(
        synthetic("1G"), *limits, "--source", "path", "--source", "byte-array", exit_code=1
    )

    assert path["status"] == "passed"
    assert (path["mapped_bytes"], path["copied_bytes"]) == (GIB, 0)
    assert array["status"] == "failed"
    assert "java.lang.OutOfMemoryError" in array["reason"]


def test_the_private_memory_limit_sees_heap_weights(verify):
    [case] = verify(minilm(), "--weights", "heap", "--max-private", "32M", exit_code=1)

    assert case["private_peak_bytes"] > 40 * MIB
    assert "Private memory" in case["reason"]


def test_a_scikit_learn_pipeline_passes_through_both_bindings(verify, tmp_path):
    words = np.array([["café"], ["模型"], ["tea"], ["café"]])
    pipeline = make_pipeline(OneHotEncoder(), LogisticRegression()).fit(words, ["a", "é", "c", "a"])
    proto = convert_sklearn(
        pipeline, initial_types=[("words", StringTensorType([None, 1]))], target_opset=17
    )
    path = models.save(proto, tmp_path / "pipeline.onnx")
    np.savez(tmp_path / "inputs.npz", words=words)

    cases = verify(path, *BOTH, "--data", str(tmp_path / "inputs.npz"))

    assert str(read_model(path).outputs[1].type) == "sequence of map from string to float32"
    assert [[output["ok"] for output in case["outputs"]] for case in cases] == 2 * [[True, True]]


@pytest.mark.long
@pytest.mark.parametrize("runtime", [(), ("--runtime", DEFAULT_RUNTIME)], ids=["newest", "pinned"])
def test_1_gib_passes_from_every_source_with_stand_ins_for_androids(verify, runtime):
    sources = [
        word for source in SOURCES if source != "byte-array" for word in ("--source", source)
    ]

    cases = verify(
        synthetic("1G"), *BOTH, *sources, *runtime, "--max-heap", "64M", "--max-private", "64M"
    )

    assert {case["status"] for case in cases if case["binding"] == "jni"} == {"passed"}
    assert {case["weights"] for case in cases if case["status"] == "passed"} == {"cached"}


@pytest.mark.long
def test_a_model_above_4_gib_passes(verify, disk_path):
    synthesize(disk_path / "huge.onnx", 4 * GIB + 256 * MIB, external=True)

    cases = verify(disk_path / "huge.onnx", *BOTH, "--max-heap", "64M", "--max-private", "64M")

    assert [case["mapped_bytes"] for case in cases] == 2 * [4 * GIB + 256 * MIB]
    assert all("budget" in case["notes"][0] for case in cases)
