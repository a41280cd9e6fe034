"""The cases as an Android release build has them: bundled by Metro, and compiled to bytecode.

React Native's own JavaScript starts first, over stand-ins for its core native modules.
"""

import shutil
from pathlib import Path

import pytest

from sdkgen.harness.bindings.react_native.binding import install_android_host
from tests.react_native.app import release_bundle
from tests.react_native.running import NAMES, output_of, run_case
from tests.rigs.native.programs import read_sources
from tests.rigs.native.react_native import case_sources

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def script(app, on_hermes, model_folder):
    (app / "models").mkdir()
    for name in ("Echo.onnx", "Layers.onnx"):
        shutil.copy(model_folder / name, app / "models")
    own = read_sources(*Path(__file__).with_name("metro_app").iterdir())
    return release_bundle(app, on_hermes, own | case_sources())


@pytest.mark.parametrize("name", [*NAMES, "an AbortController cancels a run"])
def test_case_over_stand_in_core_modules(name, site, script, plain_host):
    run_case(name, site, script, plain_host)


def test_a_required_model_loads_as_a_raw_resource_over_stand_ins(app, on_hermes, site, script):
    uri = "android.resource://sdkgen.runner/raw/models_layers"
    install_android_host(site, on_hermes, {uri: app / "res/raw/models_layers.onnx"})
    site.put(script, "app.js")

    assert output_of(site, "a required model loads").endswith("passed\n")
