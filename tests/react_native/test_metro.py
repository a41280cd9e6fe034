"""The cases as an Android release build has them: bundled by Metro, and compiled to bytecode.

React Native's own JavaScript starts first, over stand-ins for its core native modules.
"""

import shutil
from pathlib import Path

import pytest

from sdkgen.harness.bindings.react_native.binding import install_android_host
from sdkgen.toolchain.sources import write_sources
from tests.react_native.app import NAME, tool
from tests.react_native.running import NAMES, output_of, run_case
from tests.rigs.native.programs import read_sources
from tests.rigs.native.react_native import case_sources

pytestmark = pytest.mark.long

SOURCES = {
    **read_sources(*Path(__file__).with_name("metro_app").iterdir()),
    "src/index.ts": f"export * from '{NAME}';",
    "src/onnxruntime.ts": f"export * from '{NAME}/onnxruntime';",
    "release.config.js": """
        const config = require('./metro.config');
        const getPolyfills = (options) =>
          [...config.serializer.getPolyfills(options), require.resolve('./core_modules')];
        module.exports = { ...config, serializer: { ...config.serializer, getPolyfills } };
    """,
}


@pytest.fixture(scope="module")
def script(app, on_hermes, model_folder):
    runner = on_hermes.render.sources("runners/react_native/script/host.ts", "runner")
    write_sources(app, SOURCES | runner | case_sources())
    (app / "models").mkdir()
    for name in ("Echo.onnx", "Layers.onnx"):
        shutil.copy(model_folder / name, app / "models")
    options = ("--platform=android", "--dev=false", "--minify=false", "--entry-file=index.js")
    outputs = ("--bundle-output=release.js", "--assets-dest=res")
    tool(app, "rnc-cli", "bundle", "--config", app / "release.config.js", *options, *outputs)
    on_hermes.engine.compile_to_bytecode(app / "release.js")
    return app / "release.js"


@pytest.mark.parametrize("name", [*NAMES, "an AbortController cancels a run"])
def test_case_over_stand_in_core_modules(name, site, script, plain_host):
    run_case(name, site, script, plain_host)


def test_a_required_model_loads_as_a_raw_resource_over_stand_ins(app, on_hermes, site, script):
    uri = "android.resource://sdkgen.runner/raw/models_layers"
    install_android_host(site, on_hermes, {uri: app / "res/raw/models_layers.onnx"})
    site.put(script, "app.js")

    assert output_of(site, "a required model loads").endswith("passed\n")
