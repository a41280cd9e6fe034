import hashlib
import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

from sdkgen.harness.inputs.generated import generate_inputs
from sdkgen.harness.judging.compare import compare_output
from sdkgen.model.reader import read_model
from sdkgen.model.skeleton import read_skeleton
from sdkgen.sizes import KIB, MIB
from tests.rigs import models


def result_of(path):
    return onnxruntime.InferenceSession(path).run(
        None, generate_inputs(read_model(Path(path)), {})
    )[0]


@pytest.mark.parametrize("size", [KIB, 100 * KIB, 3 * MIB])
def test_synth_writes_the_same_valid_model_inline_and_external(sdkgen, size):
    sdkgen("synth", "--size", size, "-o", "one.onnx")
    sdkgen("synth", "--size", size, "--external", "-o", "two.onnx")

    onnx.checker.check_model("one.onnx", full_check=True)
    assert Path("two.onnx.data").stat().st_size == size
    assert np.array_equal(result_of("one.onnx"), result_of("two.onnx"))


def test_every_weight_of_a_synthetic_model_shows_in_its_output(sdkgen):
    sdkgen("synth", "--size", "1K", "--external", "-o", "m.onnx")
    expected, weights = result_of("m.onnx"), np.fromfile("m.onnx.data", np.float32)

    for index in range(weights.size):
        (weights + 10 * np.eye(weights.size, dtype=np.float32)[index]).tofile("m.onnx.data")
        assert not compare_output("y", result_of("m.onnx"), expected).ok


def test_synth_refuses_a_single_file_past_2_gib(sdkgen):
    assert "--external" in sdkgen("synth", "--size", "2G", "-o", "m.onnx", exit_code=2)
    assert list(Path().iterdir()) == []


def test_synth_and_pack_need_no_more_memory_for_a_larger_model(peak_memory):
    def peaks(size):
        return np.array(
            [
                peak_memory("synth", "--size", size, "-o", "m.onnx"),
                peak_memory("pack", "m.onnx", "-o", size),
            ]
        )

    assert all(peaks("256M") - peaks("64M") < 16 * MIB)


@pytest.mark.parametrize(
    "build",
    [
        models.layers,
        models.in_subgraphs,
        models.in_function,
        models.in_float_data,
        models.in_varints,
        models.arithmetic,
    ],
)
@pytest.mark.parametrize("external", [{}, {"location": "w.bin", "size_threshold": 0}])
def test_a_packed_model_is_aligned_listed_and_gives_the_same_result(sdkgen, build, external):
    expected = result_of(models.save(build(), Path("inline.onnx")))
    models.save(build(), Path("m.onnx"), **external)

    sdkgen("pack", "m.onnx", "-o", "out", "--max-file-size", "600K")

    manifest = json.loads(Path("out/m.manifest.json").read_text())
    files = {
        path.name: path.read_bytes() for path in Path("out").iterdir() if path.suffix != ".json"
    }
    assert {f["name"]: (f["size"], f["sha256"]) for f in manifest["files"]} == {
        name: (len(data), hashlib.sha256(data).hexdigest()) for name, data in files.items()
    }
    assert max(map(len, files.values())) <= 600 * KIB
    assert (manifest["schema"], manifest["model"]) == (1, "m.onnx")
    assert len(files["m.onnx"]) < 2000
    assert all(weight.offset % 64 == 0 for weight in read_skeleton(Path("out/m.onnx")).weights)
    assert np.array_equal(result_of("out/m.onnx"), expected)


def test_pack_loses_nothing_when_it_refuses(sdkgen):
    original = models.save(models.layers(), Path("m.onnx")).read_bytes()

    assert "at least 262144" in sdkgen(
        "pack", "m.onnx", "-o", "out", "--max-file-size", "100K", exit_code=2
    )
    assert "own file" in sdkgen("pack", "m.onnx", "-o", ".", "--force", exit_code=2)
    assert [path.read_bytes() for path in Path().iterdir()] == [original]
    sdkgen("pack", "m.onnx", "-o", "out")
    assert "--force" in sdkgen("pack", "m.onnx", "-o", "out", exit_code=2)
    sdkgen("pack", "m.onnx", "-o", "out", "--force")


def test_encoded_values_that_do_not_fit_their_shape_are_refused(sdkgen):
    proto = models.in_varints()
    proto.graph.initializer[0].dims[0] += 1

    output = sdkgen("pack", models.save(proto, Path("m.onnx")), "-o", "out", exit_code=2)

    assert "'indices' do not fit its shape" in output
    assert not Path("out").exists()
