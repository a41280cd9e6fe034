"""Programs that were written for the release still compile, and run where that is quick."""

import json
import shutil
from pathlib import Path

import pytest

from sdkgen.harness.bindings.java.libraries import build_jni_library
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.node import run_node
from tests.release.listing import OBJC_HEADERS, java_jar, typescript_package
from tests.release.listing.objc import objc_command
from tests.release.sample import generate_sdks, text_files
from tests.release.versions import CURRENT, released
from tests.rigs.native.programs import compile_java, library_folder, read_sources, run, run_java
from tests.rigs.native.react_native import app_tools

PROGRAMS = Path(__file__).with_name("programs")


def launch_java_app(sdks, project):
    jars = [java_jar(sdks, "jvm")]
    jars.append(compile_java(read_sources(PROGRAMS / "App.java"), *jars))
    bridge = build_jni_library(text_files(sdks / "jvm"), "sdkgen_verified_jni", host_machine())
    libraries = library_folder(sdks / "lib" / project.name)
    (libraries / bridge.name).symlink_to(bridge)
    options, env = [f"-Djava.library.path={libraries}"], {"XDG_CACHE_HOME": str(project)}
    output = run_java(jars, "App", options=options, cwd=project, env=env)
    return [line for line in output.splitlines() if "[W:onnxruntime" not in line]


def test_the_java_app_runs_and_reads_the_stored_manifest(sdks, project):
    shutil.copy(project / "scale.onnx", project / "packed")

    assert launch_java_app(sdks, project) == [
        *("result 0.5 true", "cached true", "wrote true"),
        *("scaled 10.0", "refused FILE_NOT_FOUND"),
    ]


@pytest.mark.long
def test_an_updated_app_replaces_the_cache_that_the_release_filled(project, tmp_path):
    shutil.copy(project / "scale.onnx", project / "packed")

    first = launch_java_app(generate_sdks(released(), tmp_path / "then"), project)
    second = launch_java_app(generate_sdks(CURRENT, tmp_path / "now"), project)

    assert first[:3] == second[:3] == ["result 0.5 true", "cached true", "wrote true"]
    assert [folder.name for folder in project.rglob("model-cache-*")] == ["model-cache-v2"]


def test_the_objective_c_app_compiles(sdks):
    assert run([*objc_command(sdks / OBJC_HEADERS), "-Wall", "-Werror", PROGRAMS / "App.m"]) == ""


def test_the_typescript_app_compiles(sdks):
    package = typescript_package(sdks)
    shutil.copy(PROGRAMS / "app.ts", package)
    options = ["--strict", "--noEmit", "--skipLibCheck", "--target", "es2020", "--lib", "es2020"]
    options += ["--module", "esnext", "--moduleResolution", "bundler", "--types", "react-native"]

    assert run_node([app_tools() / ".bin/tsc", *options, "app.ts"], package) == ""


def test_the_python_script_runs(version, project):
    assert version.python("-P", PROGRAMS / "script.py", cwd=project) == "refused with 2\n"


def test_the_pytest_suite_passes(version, project):
    shutil.copy(PROGRAMS / "device_suite.py", project / "test_suite.py")
    case = {"device": "host", "binding": "jni", "source": "file-uri", "weights": "mapped"}
    flags = case | {"provider": "cpu", "json": "suite.json", "html": "suite.html"}

    output = version.python(
        "-m", "pytest", *(f"--sdkgen-{flag}={value}" for flag, value in flags.items()), cwd=project
    )

    assert " 3 passed" in output
    assert len(json.loads((project / "suite.json").read_text())["cases"]) == 2
    assert "test_budgets" in (project / "suite.html").read_text()
