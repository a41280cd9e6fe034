"""Finding an Android SDK, in fake ones made of empty files."""

import pytest
from click.testing import CliRunner

from sdkgen.cli import main
from sdkgen.errors import MissingToolError
from sdkgen.toolchain import android_sdk
from sdkgen.toolchain.android_runtime import android_runtime, local_aar

CLANG = "toolchains/llvm/prebuilt/darwin-x86_64/bin/clang++"
TOOLS = ("aapt2", "zipalign", "lib/d8.jar", "lib/apksigner.jar")


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SDKGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("sdkgen.harness.requirements.list_devices", list)
    for name in ("HOME", "SDK_ROOT", "NDK", "NDK_HOME", "NDK_ROOT"):
        monkeypatch.delenv(f"ANDROID_{name}", raising=False)
    for name in ("GRADLE_USER_HOME", "SDKGEN_ORT_AAR"):
        monkeypatch.delenv(name, raising=False)


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def test_the_newest_whole_packages_of_a_fake_sdk_are_chosen(tmp_path, monkeypatch):
    sdk = touch(
        tmp_path / "Library/Android/sdk",
        *(f"platforms/android-{level}/android.jar" for level in (9, 35)),
        *(f"build-tools/{version}/{tool}" for version in ("9.0.0", "34.0.0") for tool in TOOLS),
        "build-tools/35.0.0/aapt2",
        *(f"ndk/{version}/{CLANG}" for version in ("27.2.1", "27.10.1")),
    )

    assert android_sdk.find_android_jar() == sdk / "platforms/android-35/android.jar"
    assert android_sdk.find_build_tools() == sdk / "build-tools/34.0.0"
    assert android_sdk.find_ndk_compiler() == sdk / "ndk/27.10.1" / CLANG
    monkeypatch.setenv("ANDROID_NDK_HOME", str(sdk / "ndk/27.2.1"))
    assert android_sdk.find_ndk_compiler() == sdk / "ndk/27.2.1" / CLANG


def test_doctor_says_how_to_complete_a_fake_sdk(tmp_path, monkeypatch):
    monkeypatch.setenv("ANDROID_HOME", str(touch(tmp_path, "platforms/android-35/android.jar")))

    asked, general = (CliRunner().invoke(main, ["doctor", *words]) for words in (["android"], []))

    assert (asked.exit_code, general.exit_code) == (3, 0)
    assert 'has no NDK. Install: sdkmanager "ndk;' in asked.stdout
    assert "android-35/android.jar" in asked.stdout
    assert "android: not ready" in general.stdout


def test_a_fake_aar_is_found_in_gradles_cache_and_refused(tmp_path):
    name = "modules-2/files-2.1/com.microsoft.onnxruntime/onnxruntime-android/1.24.2/0a/ort.aar"
    caches = touch(tmp_path / ".gradle/caches", name)

    assert (local_aar("1.24.2"), local_aar("1.23.0")) == (caches / name, None)
    with pytest.raises(MissingToolError, match=r"is no AAR of ONNX Runtime\. Set SDKGEN_ORT_AAR"):
        android_runtime("1.24.2")
