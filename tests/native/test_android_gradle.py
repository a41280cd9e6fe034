"""The android target under real Gradle and the real Android Gradle plugin.

The SDK, the NDK and ONNX Runtime's AAR are stand-ins, which build and run for this computer.
"""

import re
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import onnxruntime
import pytest

import sdkgen
from sdkgen.codegen.packaging import ANDROID_RUNTIME
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.codegen.targets.java.files import ANDROID_PLUGIN_VERSION
from sdkgen.resources import ROOT
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.sources import write_sources
from tests.rigs.android.gradle import Gradle
from tests.rigs.android.robolectric import App, run_robolectric
from tests.rigs.android.studio import aar_manifest, stand_in_runtime, stand_in_sdk
from tests.rigs.android.tools import android_jar
from tests.rigs.docs.readmes import java_program, java_task_program, snippets
from tests.rigs.downloads import maven, synthetic
from tests.rigs.models import with_tasks
from tests.rigs.native.elf import exported_symbols, load_alignments
from tests.rigs.native.programs import compile_java, read_sources, run_java

pytestmark = pytest.mark.long

LIBRARY = "libcom_example_synth_jni.so"
# Lint asks Google's servers about versions.
NO_LINT = "--exclude-task=lintVitalRelease"


@pytest.fixture
def gradle(disk_path):
    return Gradle(disk_path, ANDROID_HOME=str(stand_in_sdk()))


def generate_module(folder, target="android", version="1.0.0", runtime=ANDROID_RUNTIME):
    """The SDK of examples/, for the one ABI of the stand-in NDK."""
    shutil.copyfile(synthetic("1M"), folder / "model.onnx")
    project = sdkgen.load_project(
        shutil.copyfile(ROOT / "examples/sdkgen.toml", folder / "sdkgen.toml"),
        targets=[target],
        version=version,
        android={"abis": ["x86_64"], "runtime_artifact": runtime},
    )
    sdkgen.generate(project)
    return folder / "sdk" / target


def plugin_version(version):
    return f'plugins {{ id("com.android.application") version "{version}" apply false }}\n'


def merged_manifest(app):
    return next(app.glob("build/intermediates/merged_manifests/release/*/AndroidManifest.xml"))


def minified_classes(app, module, jar):
    """A desktop VM runs no dex, so the plugin's R8 does its work again, with the same rules."""
    r8 = maven(f"com.android.tools.build:builder:{ANDROID_PLUGIN_VERSION}")
    inputs = [
        *app.glob("build/intermediates/built_in_kotlinc/release/**/*.class"),
        *module.glob("build/intermediates/runtime_library_classes_jar/release/*/classes.jar"),
        *maven("org.jetbrains.kotlin:kotlin-stdlib:2.2.10", dependencies=True),
    ]
    options = [
        *(
            "--release",
            "--classfile",
            "--lib",
            find_jdk().home,
            "--lib",
            android_jar(),
            "--output",
            jar,
        ),
        *("--pg-conf", app / "build/outputs/mapping/release/configuration.txt"),
    ]
    run_java(r8, "com.android.tools.r8.R8", *options, *inputs)
    return jar


def test_it_publishes_alone_with_a_stand_in_ndk(gradle, disk_path):
    module = generate_module(disk_path, version="2.1.0", runtime="a.b:reduced")
    gradle.add_stand_in(f"a.b:reduced:{DEFAULT_RUNTIME}", "aar", stand_in_runtime(telemetry=True))
    command = ("--warning-mode=fail", "publish", f"-PsdkRepository={disk_path / 'published'}")

    first = gradle(module, *command)
    # The plugin writes package.xml into a new stand-in SDK, which outdates the first cache entry.
    gradle(module, *command)
    last = gradle(module, *command)

    assert "during configuration time" not in first
    assert "Configuration cache entry reused" in last
    stem = disk_path / "published/com/example/synth/synth-android/2.1.0/synth-android-2.1.0"
    [dependency] = ElementTree.parse(f"{stem}.pom").iterfind(".//{*}dependency")
    assert [part.text for part in dependency] == ["a.b", "reduced", DEFAULT_RUNTIME, "runtime"]
    assert zipfile.Path(f"{stem}-sources.jar", "com/example/synth/Synth.java").is_file()
    shutil.unpack_archive(f"{stem}.aar", aar := disk_path / "aar", "zip")
    assert list(aar.rglob("*.so")) == [library := aar / "jni/x86_64" / LIBRARY]
    assert exported_symbols(library) == ["JNI_OnLoad"]
    assert load_alignments(library) == {16384}
    assert "com.example.synth.Native" in (aar / "proguard.txt").read_text()
    assert "permission" not in (aar / "AndroidManifest.xml").read_text()
    assert "minCompileSdk=24" in next(aar.rglob("aar-metadata.properties")).read_text()


def test_an_archive_without_headers_is_named(gradle, disk_path):
    module = generate_module(disk_path, runtime="a.b:other")
    gradle.add_stand_in(f"a.b:other:{DEFAULT_RUNTIME}", "aar", {"R.txt": ""})

    with pytest.raises(AssertionError, match=r"other-[\d.]+aar has no headers"):
        gradle(module, "preBuild")


def test_the_minified_example_app_runs_under_robolectric_with_a_stand_in_ndk(gradle, disk_path):
    module = generate_module(disk_path)
    gradle.add_stand_in(f"{ANDROID_RUNTIME}:{DEFAULT_RUNTIME}", "aar", stand_in_runtime())
    built = shutil.ignore_patterns("build", ".*", "local.properties")
    project = shutil.copytree(ROOT / "examples/android", disk_path / "android", ignore=built)

    gradle(project, "--warning-mode=fail", "assembleRelease", NO_LINT)

    apk = project / "app/build/outputs/apk/release/app-release.apk"
    shutil.unpack_archive(apk, unpacked := disk_path / "apk", "zip")
    assert b"Lcom/example/synth/LoadOptions;" not in (unpacked / "classes.dex").read_bytes()
    classes = minified_classes(project / "app", module, disk_path / "classes.jar")
    shown = run_robolectric(
        "sdkgen.tests.ExampleAppTest",
        read_sources(Path(__file__).with_name("programs") / "ExampleAppTest.java"),
        App(apk, merged_manifest(project / "app"), classes, unpacked / "lib/x86_64"),
        disk_path,
    )
    session = onnxruntime.InferenceSession(disk_path / "model.onnx")
    [y] = session.run(None, {"x": np.ones((1, 256), np.float32)})
    numbers = re.search(r"y begins with \[(.*)\]", shown)[1].split(",")
    assert list(map(float, numbers)) == pytest.approx(y[0, :4], abs=1e-4)
    assert "IN_PLACE" in shown


def test_the_readme_makes_an_app_on_version_8_of_the_plugin_with_a_stand_in_ndk(gradle, disk_path):
    module = generate_module(disk_path)
    runtime = stand_in_runtime(telemetry=True)
    gradle.add_stand_in(f"{ANDROID_RUNTIME}:{DEFAULT_RUNTIME}", "aar", runtime)
    readme = (module / "README.md").read_text().replace("path/to/this/folder", str(module))
    include, depend, asset_pack = snippets(readme, "kotlin")
    program = java_program(readme, "com.example.synth")
    files = {
        "settings.gradle.kts": f"""
            dependencyResolutionManagement.repositoriesMode = RepositoriesMode.FAIL_ON_PROJECT_REPOS
            include(":app", ":models")
            {include}
        """,
        "build.gradle.kts": plugin_version("8.13.2"),
        "app/build.gradle.kts": f"""
            plugins {{ id("com.android.application") }}
            android {{
                namespace = "a.b"
                compileSdk = 35
                defaultConfig {{ minSdk = 24; versionCode = 1 }}
                assetPacks += ":models"
            }}
            {depend}
        """,
        "app/src/main/AndroidManifest.xml": snippets(readme, "xml")[0],
        "app/src/main/assets/own.onnx": "0" * 4096,
        **{f"app/src/main/java/{path}": text for path, text in program.items()},
        "models/build.gradle.kts": asset_pack,
        "models/src/main/assets/model.onnx": "0" * 4096,
    }
    project = write_sources(disk_path / "project", files)

    gradle(project, ":app:assembleRelease", ":app:bundleRelease", NO_LINT)

    with zipfile.ZipFile(next(project.glob("app/build/outputs/apk/release/*.apk"))) as apk:
        assert apk.getinfo("assets/own.onnx").compress_type == zipfile.ZIP_STORED
        assert {f"lib/x86_64/{LIBRARY}", "lib/x86_64/libonnxruntime.so"} <= set(apk.namelist())
    bundle = project / "app/build/outputs/bundle/release/app-release.aab"
    assert zipfile.Path(bundle, "models/assets/model.onnx").is_file()
    tags = {element.tag for element in ElementTree.parse(merged_manifest(project / "app")).iter()}
    assert not tags & {"uses-permission", "provider"}
    report = project / "app/build/outputs/logs/manifest-merger-release-report.txt"
    assert "REJECTED from [com.microsoft.onnxruntime" in report.read_text()


def test_the_readme_of_tasks_makes_a_minified_app_with_a_stand_in_ndk(gradle, disk_path):
    settings = with_tasks.write_project(disk_path)
    sdkgen.generate(
        sdkgen.load_project(settings, targets=["android"], android={"abis": ["x86_64"]})
    )
    module = disk_path / "sdk/android"
    gradle.add_stand_in(f"{ANDROID_RUNTIME}:{DEFAULT_RUNTIME}", "aar", stand_in_runtime())
    readme = (module / "README.md").read_text().replace("path/to/this/folder", str(module))
    include, depend, _ = snippets(readme, "kotlin")
    program = java_task_program(readme, "com.example.tasks")
    files = {
        "settings.gradle.kts": f'include(":app")\n{include}',
        "build.gradle.kts": plugin_version(ANDROID_PLUGIN_VERSION),
        "app/build.gradle.kts": f"""
            plugins {{ id("com.android.application") }}
            android {{
                namespace = "a.b"
                compileSdk = 35
                defaultConfig {{ minSdk = 24 }}
                buildTypes.named("release") {{ isMinifyEnabled = true; proguardFiles("rules.pro") }}
            }}
            {depend}
        """,
        "app/rules.pro": "-keep class readme.Readme { public *; }",
        "app/src/main/AndroidManifest.xml": "<manifest/>",
        "app/src/main/assets/embedder.onnx.tokenizer": "0" * 4096,
        **{f"app/src/main/java/{path}": text for path, text in program.items()},
    }
    project = write_sources(disk_path / "project", files)

    gradle(project, ":app:assembleRelease", NO_LINT)

    with zipfile.ZipFile(next(project.glob("app/build/outputs/apk/release/*.apk"))) as apk:
        assert apk.getinfo("assets/embedder.onnx.tokenizer").compress_type == zipfile.ZIP_STORED
        assert b"PictureNative" in apk.read("lib/x86_64/libcom_example_tasks_jni.so")
        assert b"Lcom/example/tasks/PictureData;" in apk.read("classes.dex")
        assert b"Lcom/example/tasks/Tokenizer;" not in apk.read("classes.dex")


def test_react_natives_module_builds_in_an_app_with_stand_ins_for_react_native(gradle, disk_path):
    """React Native's own plugin would also add the package to the app's CMake build."""
    package = generate_module(disk_path, "react-native", runtime="a.b:reduced")
    gradle.add_stand_in(f"a.b:reduced:{DEFAULT_RUNTIME}", "aar", stand_in_runtime())
    stand_ins = read_sources(*ROOT.glob("runners/react_native/stand_ins/*.java"))
    del stand_ins["StandInApp.java"]
    react = {"classes.jar": compile_java(stand_ins, android_jar()).read_bytes()}
    gradle.add_stand_in(
        "com.facebook.react:react-android:1", "aar", react | aar_manifest("a.react")
    )
    [no_compress] = snippets((package / "README.md").read_text(), "groovy")
    files = {
        "settings.gradle": f"""
            include ':app', ':sdk'
            project(':sdk').projectDir = file('{package}/android')
        """,
        "buildSrc/build.gradle": "plugins { id 'groovy-gradle-plugin' }",
        "buildSrc/src/main/groovy/com.facebook.react.gradle": "",
        "build.gradle": f"""{plugin_version(ANDROID_PLUGIN_VERSION)}
            ext.compileSdkVersion = 35
            subprojects {{
                configurations.configureEach {{
                    resolutionStrategy.force 'com.facebook.react:react-android:1'
                }}
            }}
        """,
        "app/build.gradle": f"""
            apply plugin: 'com.android.application'
            android {{
                namespace = 'a.b'
                compileSdk = 35
                defaultConfig.minSdk = 24
                buildTypes.release.minifyEnabled = true
            }}
            dependencies {{ implementation project(':sdk') }}
            {no_compress}
        """,
        "app/src/main/AndroidManifest.xml": "<manifest><application/></manifest>",
        "app/src/main/res/raw/model.onnx": "0" * 4096,
    }
    project = write_sources(disk_path / "project", files)

    output = gradle(project, ":app:assembleRelease", NO_LINT)

    assert "during configuration time" not in output
    assert (package / "android/build/onnxruntime/headers/onnxruntime_c_api.h").is_file()
    with zipfile.ZipFile(next(project.glob("app/build/outputs/apk/release/*.apk"))) as apk:
        [model] = [entry for entry in apk.infolist() if entry.filename.endswith(".onnx")]
        assert model.compress_type == zipfile.ZIP_STORED
        assert "lib/x86_64/libonnxruntime.so" in apk.namelist()
        assert b"Lcom/example/synth/ReactSources;" in apk.read("classes.dex")
        assert b"closeResources" in apk.read("classes.dex")
