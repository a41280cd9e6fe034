"""Runs each test of cases/ in a fresh host."""

import re
import shutil
import zipfile
from pathlib import Path

import onnx
import pytest

from sdkgen.cases import HOST, Case
from sdkgen.harness.bindings.base import install_runtime
from sdkgen.harness.bindings.react_native.binding import host_launch, install_android_host
from sdkgen.harness.bindings.react_native.host import LINK_FLAGS
from sdkgen.harness.sites.opening import open_site
from sdkgen.resources import ROOT
from sdkgen.toolchain.objc_program import find_objc_toolchain
from sdkgen.toolchain.sources import under
from tests.rigs.faults import sanitizers
from tests.rigs.native import runtimes
from tests.rigs.native.programs import shared_library
from tests.rigs.native.react_native import case_sources, fake_metro, onnxruntime_common

NAMES = [
    name
    for path, text in case_sources().items()
    if path != "cases/platforms.ts"
    for name in re.findall(r"^test\('(.*?)'", text, re.M)
]


@pytest.fixture(scope="module")
def script(build, tmp_path_factory):
    alias = f"--alias:onnxruntime-common={onnxruntime_common()}/dist/esm/index.js"
    output = tmp_path_factory.mktemp("script") / "app.js"
    return build.bundle("cases/all.ts", case_sources(), output, [alias])


@pytest.fixture(scope="module")
def plain_host(build):
    return build.plain_host()


@pytest.fixture(scope="module")
def sanitized_host(build):
    return sanitizers.sanitized_host(build)


@pytest.fixture
def runtime():
    return runtimes.NEWEST


@pytest.fixture
def site(model_folder, runtime):
    with open_site(HOST) as opened:
        install_runtime(opened, Case(runtime=runtime))
        shutil.copytree(model_folder, opened.path, dirs_exist_ok=True)
        yield opened


def output_of(site, *arguments, env=None):
    launch = host_launch(site)
    ended = site.run([*launch.argv, *arguments], {**launch.env, **(env or {})}, timeout=60)
    assert ended.exit_code == 0, ended.log
    assert launch.complaint_in(ended.log) is None
    return ended.log


def run_case(name, site, script, host, env=None):
    site.put(host, "host")
    site.put(script, "app.js")
    site.put(shared_library(ROOT / "tests/native/programs/custom_op.cpp"), "libcustom.so")
    model = site.read("Layers.onnx")

    with fake_metro({"Layers.onnx": model, "é x.onnx": model}) as server:
        assert output_of(site, name, server, env=env).endswith("passed\n")


@pytest.mark.parametrize(
    "runtime",
    [runtimes.NEWEST, *(pytest.param(r, marks=pytest.mark.long) for r in runtimes.EARLIER)],
)
@pytest.mark.parametrize("name", NAMES)
def test_case(name, site, script, plain_host):
    run_case(name, site, script, plain_host)


@pytest.mark.long
@pytest.mark.parametrize("name", NAMES)
def test_sanitized(name, site, script, sanitized_host):
    run_case(name, site, script, sanitized_host, sanitizers.ENV)


@pytest.mark.long
@pytest.mark.parametrize("fault", sanitizers.PLANTED_FAULTS)
def test_the_sanitizers_catch_a_planted_fault(site, script, sanitized_host, fault):
    with pytest.raises(AssertionError, match=f"(Sanitizer|runtime error): {fault}"):
        run_case(NAMES[0], site, script, sanitized_host, {**sanitizers.ENV, "PLANTED_FAULT": fault})


def test_a_module_that_is_not_linked_says_how_to_link_it(build, site, plain_host):
    entry = """
        import { host, main } from './runner/host';
        import { Echo } from './src/index';
        main(() => Echo.load('Echo.onnx').catch((e) => host.print(`${e.code} ${e.message}`)));
    """
    spec = "src/NativeVerifiedModule.ts"
    scripts = {"app.ts": entry, spec: build.package[spec].replace("'Verified", "'Other")}
    site.put(build.bundle("app.ts", scripts, site.scratch / "app.js"), "app.js")
    site.put(plain_host, "host")

    assert re.match("RUNTIME_UNAVAILABLE .* not linked.*pod install", output_of(site))


def test_android_sources_open_through_java_over_stand_ins(build, site, script, model_folder):
    model = model_folder / "Layers.onnx"
    uris = ("content://documents/1", "android.resource://sdkgen.runner/raw/models_layers")
    install_android_host(site, build, dict.fromkeys(uris, model))
    site.put(script, "app.js")
    with zipfile.ZipFile(Path(site.path, "app.apk"), "w") as apk:
        for name in ("Layers.onnx", "packed/Layers.onnx", "packed/Layers.weights"):
            apk.write(model_folder / name, f"assets/{name}")
        apk.write(model_folder / "packed/Layers.onnx", "assets/alone/Layers.onnx")
        apk.write(model, "assets/compressed.onnx", zipfile.ZIP_DEFLATED)

    assert output_of(site, "android stand-ins").endswith("passed\n")


def test_weight_files_hold_no_local_references_over_stand_ins(build, site, script, model_folder):
    """Android 7 aborts at 512 of them, and -Xcheck:jni complains much sooner."""
    install_android_host(site, build, {})
    site.put(script, "app.js")
    model = onnx.load(model_folder / "Layers.onnx")
    names = [f"part{number}" for number in range(60)]
    with zipfile.ZipFile(Path(site.path, "app.apk"), "w") as apk:
        for name in names:
            part = model.graph.initializer.add(
                name=name, data_type=onnx.TensorProto.FLOAT, dims=[1]
            )
            part.data_location = onnx.TensorProto.EXTERNAL
            part.external_data.add(key="location", value=name)
            apk.writestr(f"assets/{name}", bytes(4))
        apk.writestr("assets/scattered.onnx", model.SerializeToString())

    assert output_of(site, "android scattered weights", *names).endswith("passed\n")


def test_ios_sources_open_through_objective_c_on_gnustep(build, site, script, model_folder):
    toolchain = find_objc_toolchain()
    models = {f"{model.objc_name}.mm" for model in build.render.sdk.models}
    # The provider needs React Native's UIKit headers.
    left_out = {"VerifiedModuleProvider.mm", *models}
    sources = {p: text for p, text in under("ios", build.package).items() if p not in left_out}
    start = {"start.mm": (ROOT / "tests/react_native/start_gnustep.mm").read_text()}
    objects = toolchain.compile({**build.headers, **sources, **start})
    objects += build.module_objects() + build.host_objects("no_app.cpp")
    # GNUstep finds the bundle from where the program itself lies, so a link will not do.
    shutil.copy(toolchain.link("host", objects, LINK_FLAGS), site.path)
    shutil.copytree(model_folder, Path(site.path, "Resources/host/Resources"))
    site.put(script, "app.js")

    assert output_of(site, "ios on gnustep").endswith("passed\n")
