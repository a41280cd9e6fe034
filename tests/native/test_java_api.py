"""Runs the JUnit classes in java/ against a generated SDK on OpenJDK and ART, with -Xcheck:jni."""

import zipfile
from pathlib import Path

import pytest

from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from tests.rigs.android.art.programs import android_sdk_jar, art_command
from tests.rigs.android.tools import android_jar
from tests.rigs.downloads import junit_jars, maven
from tests.rigs.faults.sanitizers import PLANTED_FAULTS, sanitized_jni
from tests.rigs.native import runtimes
from tests.rigs.native.programs import (
    compile_java,
    library_folder,
    read_sources,
    run_checking_jni,
    run_java,
    sdk_jar,
)

CLASSES = ["ValuesTest", "SourcesTest", "CacheTest", "RunTest"]


def extensions_jar():
    return maven("com.microsoft.onnxruntime:onnxruntime-extensions:0.13.0")[0]


def with_tests(sdk_classes, *platform):
    libraries = [sdk_classes, *junit_jars()]
    sources = read_sources(*Path(__file__).with_name("java").glob("*.java"))
    return [compile_java(sources, *libraries, *platform), *libraries]


@pytest.fixture(scope="module")
def jars(playground):
    return [*with_tests(sdk_jar(playground.sdk)), extensions_jar()]


@pytest.fixture
def junit(jars, playground, disk_path):
    def start(test_class, libraries, env=None):
        return run_java(
            jars,
            "org.junit.runner.JUnitCore",
            f"sdkgen.tests.{test_class}",
            options=[f"-Djava.library.path={libraries}"],
            cwd=playground.folder,
            env={"XDG_CACHE_HOME": str(disk_path), **(env or {})},
        )

    return start


@pytest.fixture
def sanitized(playground, disk_path):
    library, env = sanitized_jni(playground.sdk)
    libraries = library_folder(disk_path / "lib")
    (libraries / library.name).symlink_to(library)
    return libraries, env


@pytest.mark.parametrize("runtime", runtimes.sweep(DEFAULT_RUNTIME))
@pytest.mark.parametrize("test_class", CLASSES)
def test_java(junit, playground, disk_path, test_class, runtime):
    libraries = library_folder(disk_path / "lib", runtime=runtime)
    bridge = f"lib{playground.sdk.library}.so"
    (libraries / bridge).symlink_to(playground.folder / "lib" / bridge)

    assert "OK (" in junit(test_class, libraries)


@pytest.mark.parametrize("test_class", CLASSES)
def test_the_android_target_on_art(playground, disk_path, test_class):
    libraries = library_folder(disk_path / "lib", playground.sdk, runtime=DEFAULT_RUNTIME)
    # The Linux library, under the name that it has in the AAR.
    extensions = "ai/onnxruntime/extensions/native/linux-x64/libonnxruntime_extensions4j_jni.so"
    (libraries / "libortextensions.so").write_bytes(
        zipfile.Path(extensions_jar(), extensions).read_bytes()
    )
    jars = with_tests(android_sdk_jar(playground.sdk), android_jar())
    art = art_command(jars, [libraries], f"-Djava.io.tmpdir={disk_path}")

    output = run_checking_jni(
        [*art, "org.junit.runner.JUnitCore", f"sdkgen.tests.{test_class}"], cwd=playground.folder
    )

    assert "OK (" in output


@pytest.mark.long
@pytest.mark.parametrize("test_class", CLASSES)
def test_sanitized(junit, sanitized, test_class):
    assert "OK (" in junit(test_class, *sanitized)


@pytest.mark.long
@pytest.mark.parametrize("fault", PLANTED_FAULTS)
def test_the_sanitizers_catch_a_planted_fault(junit, sanitized, fault):
    libraries, env = sanitized

    with pytest.raises(AssertionError, match=f"(Sanitizer|runtime error): {fault}"):
        junit("ValuesTest", libraries, {**env, "PLANTED_FAULT": fault})


def test_the_options_that_only_the_log_shows(junit, playground):
    log = junit("RunTest", playground.folder / "lib").replace(" ", "")

    for setting in (
        "the-log-id",
        "the-run-tag",
        "the.key:the-value",
        "execution_mode:1",
        "enable_mem_pattern:0",
        "enable_cpu_mem_arena:0",
        "graph_optimization_level:0",
        "intra_op_param:OrtThreadPoolParams{thread_pool_size:2",
        "inter_op_param:OrtThreadPoolParams{thread_pool_size:2",
    ):
        assert setting in log
