"""SDKs as apps really use them: from Kotlin, from jars, shrunk, and two at once."""

import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from sdkgen.codegen.sdk import DEFAULT_RUNTIME, plan_sdk
from sdkgen.codegen.targets import renderer_for
from sdkgen.model.reader import read_model
from sdkgen.sizes import MIB
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import libraries_in, wheel_contents
from tests.rigs import models
from tests.rigs.android.kotlin import compile_kotlin
from tests.rigs.downloads import maven
from tests.rigs.models.reference import reference_outputs
from tests.rigs.native.core import build_on_core
from tests.rigs.native.programs import (
    compile_java,
    library_folder,
    objc_program,
    read_sources,
    run,
    run_java,
    sdk_jar,
    shared_library,
)

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(scope="module")
def second(playground):
    spec = read_model(playground.folder / "Layers.onnx")
    return plan_sdk("Second", "com.example.second", {"Second": spec})


@pytest.fixture(scope="module")
def first_result(playground):
    path = playground.folder / "Layers.onnx"
    outputs = reference_outputs(path, read_model(path), {"x": np.ones((1, 256), np.float32)})
    return pytest.approx(outputs["y"][0, 0], abs=1e-4)


@pytest.fixture
def java(playground, disk_path):
    def start(jars, main, *arguments, libraries=playground.folder / "lib"):
        options = [f"-Djava.library.path={libraries}"]
        env = {"XDG_CACHE_HOME": str(disk_path / "cache")}
        return run_java(jars, main, *arguments, options=options, cwd=playground.folder, env=env)

    return start


@pytest.fixture
def two_sdk_jars(playground, second):
    jars = [sdk_jar(playground.sdk), sdk_jar(second)]
    return [compile_java(read_sources(PROGRAMS / "TwoSdks.java"), *jars), *jars]


def assert_both_cached_and_right(lines, first_result):
    assert len(lines) == 10
    for line in lines:
        cached, other_cached, same, result = line.split()
        assert min(int(cached), int(other_cached)) >= 2 * MIB
        assert (same, float(result)) == ("true", first_result)


@pytest.mark.long
def test_two_sdks_share_a_jvm_and_three_jvms_share_a_cache(
    playground, second, two_sdk_jars, java, disk_path, first_result
):
    libraries = library_folder(disk_path / "lib", playground.sdk, second)

    with ThreadPoolExecutor(3) as pool:
        outputs = list(
            pool.map(lambda _: java(two_sdk_jars, "TwoSdks", libraries=libraries), range(3))
        )

    for output in outputs:
        assert_both_cached_and_right(output.splitlines()[:-1], first_result)


@pytest.mark.parametrize("first", ["app", "sdk"])
def test_an_sdk_works_beside_the_apps_own_runtime(playground, java, disk_path, first_result, first):
    libraries = library_folder(disk_path / "lib", playground.sdk)
    for runtime in libraries.glob("libonnxruntime*"):
        runtime.unlink()
    jars = [
        sdk_jar(playground.sdk),
        *maven(f"com.microsoft.onnxruntime:onnxruntime:{DEFAULT_RUNTIME}"),
    ]
    jars.append(compile_java(read_sources(PROGRAMS / "Neighbours.java"), *jars))

    *results, runtimes = java(jars, "Neighbours", first, libraries=libraries).splitlines()

    assert [float(line.split()[1]) for line in results] == 4 * [first_result]
    # On a desktop, ONNX Runtime's own package extracts a copy whatever is loaded.
    assert runtimes == {"app": "runtimes 1", "sdk": "runtimes 2"}[first]


@pytest.mark.long
def test_two_sdks_link_statically_into_one_objc_program(
    playground, second, disk_path, first_result
):
    program = objc_program(read_sources(PROGRAMS / "TwoSdks.mm"), playground.sdk, second)
    # GNUstep takes the caches folder from this file alone.
    config = disk_path / "GNUstep.conf"
    config.write_text(f"GNUSTEP_USER_DIR_LIBRARY={disk_path}\n")
    env = {"LD_LIBRARY_PATH": str(playground.folder / "lib"), "GNUSTEP_CONFIG_FILE": str(config)}

    output = run([program], cwd=playground.folder, env=env)

    assert_both_cached_and_right(output.splitlines(), first_result)


def test_gnustep_is_ready_for_two_threads_that_start_at_once():
    program = objc_program(read_sources(PROGRAMS / "FirstUse.mm"))

    assert run([program]).split() == ["Layers.onnx", "Layers.onnx"]


@pytest.mark.long
def test_the_keep_rules_survive_proguard(
    playground, second, two_sdk_jars, java, disk_path, first_result
):
    rules = [renderer_for(sdk).template("java/keep-rules.pro") for sdk in (playground.sdk, second)]
    rules += [f"-injars {jar}(!META-INF/**)" for jar in two_sdk_jars]
    rules += [
        f"-outjars {disk_path / 'small.jar'}",
        f"-libraryjars {find_jdk().home}/jmods/java.base.jmod(!**.jar;!module-info.class)",
        "-keep class TwoSdks { public static void main(java.lang.String[]); }",
        "-allowaccessmodification",
    ]
    (disk_path / "rules.pro").write_text("\n".join(rules))
    proguard = maven("com.guardsquare:proguard-base:7.8.2", dependencies=True)
    run_java(proguard, "proguard.ProGuard", f"@{disk_path / 'rules.pro'}")
    libraries = library_folder(disk_path / "lib", playground.sdk, second)

    *lines, failure = java([disk_path / "small.jar"], "TwoSdks", libraries=libraries).splitlines()

    with zipfile.ZipFile(disk_path / "small.jar") as jar:
        assert "sdkgen/verified/LoadOptions.class" not in jar.namelist()
    assert_both_cached_and_right(lines, first_result)
    assert failure == "FILE_NOT_FOUND"


@pytest.mark.long
def test_libraries_in_jars_are_extracted_once(
    playground, second, two_sdk_jars, java, disk_path, first_result
):
    built = library_folder(disk_path / "lib", playground.sdk, second)
    with zipfile.ZipFile(disk_path / "native.jar", "w") as jar:
        for sdk in (playground.sdk, second):
            name = f"lib{sdk.library}.so"
            jar.write(built / name, f"{sdk.package.replace('.', '/')}/native/linux-x64/{name}")
    runtime = maven(f"com.microsoft.onnxruntime:onnxruntime:{DEFAULT_RUNTIME}")
    jars = [*two_sdk_jars, disk_path / "native.jar", *runtime]

    def extracted():
        output = java(jars, "TwoSdks", libraries=disk_path / "nowhere")
        assert_both_cached_and_right(output.splitlines()[:-1], first_result)
        return {path: path.stat().st_mtime_ns for path in (disk_path / "cache").rglob("*.so")}

    first = extracted()

    assert {path.name for path in first} == {
        "libonnxruntime.so",
        "libsdkgen_verified_jni.so",
        "libcom_example_second_jni.so",
    }
    assert extracted() == first
    # As a kill during the extraction leaves it.
    partial = min(first).rename(min(first).with_name("partial"))
    assert (extracted().keys(), partial.exists()) == (first.keys(), False)


def test_a_kotlin_consumer_compiles_and_runs(playground, java, disk_path):
    jars = compile_kotlin(PROGRAMS / "Consumer.kt", disk_path, sdk_jar(playground.sdk))

    output = java([disk_path, *jars], "ConsumerKt")

    assert output.splitlines() == [
        "PREPARING",
        "DONE",
        "[2.0, 4.0] 4.0",
        "10.0",
        "MAPPED",
        "FILE_NOT_FOUND",
    ]


def add_openvino(libraries):
    capi = wheel_contents("onnxruntime-openvino", "1.24.1", host_machine()) / "onnxruntime/capi"
    everything = libraries_in(capi, host_machine()) | {p.name: p for p in capi.glob("*.so*")}
    for name, path in everything.items():
        (libraries / name).unlink(missing_ok=True)
        (libraries / name).symlink_to(path)


def test_a_provider_that_takes_part_of_the_graph_is_reported_or_refused(
    playground, java, disk_path
):
    proto = models.custom_operator()
    proto.graph.node[0].input[0] = "square"
    proto.graph.node.insert(0, models.node("Mul", ["x", "x"], ["square"]))
    add_openvino(libraries := library_folder(disk_path / "lib", playground.sdk))
    jars = [sdk_jar(playground.sdk)]
    jars.append(compile_java(read_sources(PROGRAMS / "PartOfTheGraph.java"), *jars))

    output = java(
        jars, "PartOfTheGraph", models.save(proto, disk_path / "m.onnx"), libraries=libraries
    )

    both = r"12.0 \[OpenVINOExecutionProvider, CPUExecutionProvider\] .*Nodes left to the CPU: 1"
    for line in (
        f"REQUIRE {both}",
        "REQUIRE_WHOLE_GRAPH PROVIDER_UNAVAILABLE",
        f"FALL_BACK {both}",
    ):
        assert re.search(f"^{line}", output, re.M), output


@pytest.mark.parametrize("form", ["shared", "plugin-with-a-fake-cpu-vendor"])
def test_openvino_really_runs_and_is_loaded_only_on_request(
    playground, java, disk_path, first_result, form, monkeypatch
):
    libraries = library_folder(disk_path / "lib", playground.sdk)
    arguments = [disk_path]
    if form == "shared":
        add_openvino(libraries)
    else:
        wheel = wheel_contents("onnxruntime-ep-openvino", "1.8.1", host_machine())
        monkeypatch.setenv("REAL_PLUGIN", str(next(wheel.rglob("*_openvino_plugin.so"))))
        arguments.append(shared_library(PROGRAMS / "any_vendor_plugin.cpp"))
    jars = [sdk_jar(playground.sdk)]
    jars.append(compile_java(read_sources(PROGRAMS / "OpenVino.java"), *jars))

    output = java(jars, "OpenVino", *arguments, libraries=libraries)

    cpu, inlined, openvino = (
        line.split()[1:] for line in output.splitlines() if line.startswith("result")
    )
    assert cpu[:3] == ["[CPUExecutionProvider]", "false", "false"]
    assert openvino[:3] == ["[OpenVINOExecutionProvider]", "true", "true"]
    assert inlined == [*openvino[:4], "true"] != openvino
    # On some processors OpenVINO computes in bfloat16.
    assert float(openvino[3]) == pytest.approx(first_result.expected, abs=0.05)


def test_packing_is_turned_off_only_for_a_provider_that_is_known_to_do_without(
    playground, java, disk_path
):
    add_openvino(with_openvino := library_folder(disk_path / "lib", playground.sdk))
    jars = [sdk_jar(playground.sdk)]
    jars.append(compile_java(read_sources(PROGRAMS / "Packing.java"), *jars))

    known = java(jars, "Packing", "OpenVINO", libraries=with_openvino)
    unknown = java(jars, "Packing", "AzureExecutionProvider")

    assert "session.disable_prepacking: 1" in known
    assert "result MAPPED [OpenVINOExecutionProvider]" in known
    assert "session.disable_prepacking" not in unknown
    assert re.search("result HEAP .*packed on the heap", unknown)


def test_a_fake_runtime_sees_telemetry_off_unless_the_app_opts_in(
    playground, java, disk_path, monkeypatch
):
    libraries = library_folder(disk_path / "lib", playground.sdk)
    (libraries / "libonnxruntime.so").unlink()
    (libraries / "libonnxruntime.so").symlink_to(shared_library(PROGRAMS / "telltale_runtime.cpp"))
    jars = [sdk_jar(playground.sdk)]
    jars.append(compile_java(read_sources(PROGRAMS / "Telemetry.java"), *jars))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")

    assert "Runtime 0.0.off " in java(jars, "Telemetry", libraries, libraries=disk_path)
    assert "Runtime 0.0.on " in java(jars, "Telemetry", libraries, "opt-in", libraries=disk_path)


def test_starting_a_fake_runtime_leaves_a_reader_of_the_environment_alone(monkeypatch):
    program = build_on_core(PROGRAMS / "environment_reader.cpp")
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")

    refusal, *facts = run([program, shared_library(PROGRAMS / "telltale_runtime.cpp")]).splitlines()

    assert "Runtime 0.0.off " in refusal
    assert facts == ["untouched", "1"]
