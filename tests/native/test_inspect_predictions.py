"""What `inspect` foretells, beside what happens."""

import json
from pathlib import Path

import onnxruntime
import pytest

import sdkgen
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.inspection.findings import Deployment
from sdkgen.inspection.report import inspect_model
from sdkgen.toolchain.pinned_python import run_with_runtime
from tests.rigs import models
from tests.rigs.downloads import minilm
from tests.rigs.models.node_tests import node_tests


@pytest.mark.parametrize("make", [models.in_subgraphs, models.in_varints, None])
def test_the_bytes_in_place_are_those_that_a_load_maps(disk_path, make):
    path = models.save(make(), disk_path / "m.onnx") if make else minilm()
    project = sdkgen.load_project(
        False, models=path, verify={"devices": "host", "weights": "mapped"}
    )

    [inspection] = sdkgen.inspect(project).values()
    [case] = sdkgen.verify(project).cases

    assert inspection.contents.weights.mapped_bytes == case.mapped_bytes


@pytest.mark.long
@pytest.mark.parametrize("runtime", ["1.22.0", DEFAULT_RUNTIME, onnxruntime.__version__])
def test_it_refuses_no_node_test_that_loads_and_most_that_do_not(tmp_path, runtime):
    script = Path(__file__).with_name("programs") / "try_loading.py"
    run_with_runtime(runtime, script, node_tests()[0][0].path.parent, tmp_path / "loads.json")
    loads = json.loads((tmp_path / "loads.json").read_text())

    refused = {p for p in loads if not inspect_model(Path(p), Deployment(runtime, ["jvm"])).ok}

    failing = {path for path, did_load in loads.items() if not did_load}
    print(f"{runtime}: {len(failing)} of {len(loads)} do not load; inspect refuses {len(refused)}")
    assert refused <= failing
    assert len(refused) > 0.9 * len(failing)
