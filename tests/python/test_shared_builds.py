"""Objects are cached by the text of their sources, so what need not differ must not."""

from sdkgen.codegen.features import FEATURES
from sdkgen.codegen.targets import renderer_for
from sdkgen.harness.bindings.objc import runner_sources, sdk_sources
from sdkgen.harness.launcher import harness_sdk
from sdkgen.model.reader import read_model
from sdkgen.toolchain.sources import with_includes
from tests.rigs import models
from tests.rigs.native.core import core_sources


def test_features_add_files_to_the_core_and_change_none():
    plain, whole = core_sources(), core_sources(FEATURES)

    assert [path for path in plain if plain[path] != whole[path]] == []


def test_another_model_changes_two_units_of_the_objc_runner(tmp_path):
    def units(model):
        spec = read_model(models.save(model, tmp_path / "m.onnx"))
        render = renderer_for(harness_sdk({"Subject": spec}))
        files = sdk_sources(render) | runner_sources(render)
        paths = (path for path in files if path.endswith((".mm", ".cpp")))
        return {path: [files[p] for p in with_includes(path, files)] for path in paths}

    first, second = units(models.layers()), units(models.decoder(2))

    changed = {path for path in first if first[path] != second[path]}
    assert changed == {"models-0.mm", "runner/Drivers.mm"}
