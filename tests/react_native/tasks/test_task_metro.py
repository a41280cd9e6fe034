"""The tasks' cases from Metro's Android release bundle, over stand-ins for the core modules."""

import shutil

import pytest

from tests.react_native.app import release_bundle
from tests.react_native.tasks.cases import NAMES, SOURCES, install_android_app, run_case

pytestmark = pytest.mark.long

INDEX = """
    import './required_files';
    import './task_cases/all';
"""
REQUIRED_FILES = """
    import { Image } from 'react-native';
    import { Colours, ModelSource } from './src/index';
    import { equal, test } from './cases/check';
    import { tokenizes } from './task_cases/support';

    // Only a development build has assets with URLs, so the cases give this one theirs.
    globalThis.assetWithUri = (uri) => {
      Image.resolveAssetSource.setCustomSourceTransformer(() => ({ uri }));
      return require('./files/red.png');
    };

    test('required files', async () => {
      const model = ModelSource.of(require('./files/sentiment.onnx'));
      await tokenizes(model.withTokenizer(require('./files/sentiment.onnx.tokenizer')));
      const colours = await Colours.load('colours.onnx');
      equal((await colours.classify(require('./files/red.png')))[0].name, 'red');
    });
"""


@pytest.fixture(scope="module")
def script(app, on_hermes, model_folder):
    shutil.copytree(model_folder, app / "files")
    own = {"index.js": INDEX, "required_files.js": REQUIRED_FILES}
    return release_bundle(app, on_hermes, SOURCES | own)


@pytest.mark.parametrize("name", NAMES)
def test_case_over_stand_in_core_modules(name, site, script, plain_host):
    site.put(plain_host, "host")

    run_case(name, site, script)


def test_a_required_table_and_picture_are_resources_over_stand_ins(
    app, on_hermes, site, script, model_folder
):
    # As aapt2 names them: without the folder's density, and without the last extension.
    uris = {
        f"android.resource://sdkgen.runner/{path.parent.name.partition('-')[0]}/{path.stem}": path
        for path in app.glob("res/*/files_*")
    }
    install_android_app(site, on_hermes, model_folder, uris)

    run_case("required files", site, script)
