"""As much of the Android and iOS builds as Linux can do."""

from dataclasses import replace

import pytest

from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.errors import BadInputError
from sdkgen.harness.launcher import harness_sdk
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.onnx_runtime import ort_headers
from sdkgen.toolchain.sources import under, write_sources
from tests.rigs.android.tools import android_jar
from tests.rigs.apple.ios_objects import ios_objects
from tests.rigs.apple.privacy import declared_reasons, required_reasons
from tests.rigs.native.programs import compile_java, run

# What ReactNative-application.cmake and autolinking do, with headers in place of Prefab packages.
APP_CMAKE = """
cmake_minimum_required(VERSION 3.22.1)
project(appmodules CXX)
include({common}/cmake-utils/react-native-flags.cmake)
foreach(name jsi reactnative react_codegen_VerifiedSpec common_flags)
  add_library(${{name}} INTERFACE)
  target_include_directories(${{name}} SYSTEM INTERFACE {includes})
endforeach()
add_subdirectory(package/android autolinked)
target_link_libraries(sdkgen_verified_jni common_flags)
add_library(appmodules SHARED autolinking.cpp)
target_compile_reactnative_options(appmodules PRIVATE)
target_link_libraries(appmodules sdkgen_verified_jni)
"""
AUTOLINKING = """
#include <VerifiedModule.h>
namespace facebook::react {
std::shared_ptr<TurboModule> provide(const std::string& name, std::shared_ptr<CallInvoker> js) {
  if (name == VerifiedModule::kModuleName) return std::make_shared<VerifiedModule>(js);
  return nullptr;
}
}
"""


@pytest.fixture
def on_release(build, hermes):
    """With that release's sources, and the usual compiler."""
    return replace(build, engine=replace(build.engine, react_native=hermes.react_native))


def test_a_model_named_like_a_class_of_the_package_is_refused(build):
    sdk = harness_sdk({"Module": build.render.sdk.models[0].spec})

    with pytest.raises(BadInputError, match="has a Module of its own"):
        TARGETS["react-native"].files(renderer_for(sdk))


def test_the_java_compiles_against_android_and_stand_ins_for_react_native(build):
    stand_ins = build.render.sources("runners/react_native/stand_ins/*", "stand_ins")
    del stand_ins["stand_ins/StandInApp.java"]

    jar = compile_java(build.package | stand_ins, android_jar())

    assert b"sdkgen/verified/VerifiedPackage.class" in jar.read_bytes()


@pytest.mark.long
def test_the_module_compiles_to_ios_arm64_objects(on_release):
    build = on_release
    units = {p: text for p, text in under("cpp", build.package).items() if "core/" not in p}

    objects = ios_objects(build.headers | units, [*build.flags, "-O0"])

    assert required_reasons(objects) <= declared_reasons(build.package["ios/PrivacyInfo.xcprivacy"])


@pytest.mark.long
def test_cmake_builds_the_library_inside_a_stand_in_app(on_release, tmp_path):
    build = on_release
    react, generated = build.engine.react_native.include_folders(), build.generated
    includes = " ".join(f'"{path}"' for path in (*react, generated, *find_jdk().include_folders))
    cmake = APP_CMAKE.format(common=react[1], includes=includes)
    write_sources(tmp_path, {"CMakeLists.txt": cmake, "autolinking.cpp": AUTOLINKING})
    unpacked = write_sources(tmp_path / "package", build.package) / "android/build/onnxruntime"
    unpacked.mkdir(parents=True)
    (unpacked / "headers").symlink_to(ort_headers())

    run(["cmake", "-B", "out", f"-DCMAKE_CXX_COMPILER={build.compiler.command[0]}"], cwd=tmp_path)
    run(["cmake", "--build", "out", "--parallel", "2"], cwd=tmp_path)

    library = tmp_path / "out/autolinked/libsdkgen_verified_jni.so"
    symbols = run(["nm", "--dynamic", "--demangle", library])
    assert " T JNI_OnLoad" in symbols
    assert " T facebook::react::VerifiedModule::VerifiedModule" in symbols
    assert " U verified_core" not in symbols
