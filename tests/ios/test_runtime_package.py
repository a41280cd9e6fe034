"""How the Swift package reaches ONNX Runtime."""

import json
import plistlib
import re
from dataclasses import replace

import pytest

from sdkgen.codegen.packaging import Packaging
from sdkgen.codegen.sdk import plan_sdk
from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.errors import BadInputError
from sdkgen.toolchain.sources import write_sources
from tests.rigs.apple.swift import swift_tool

APP = """// swift-tools-version: 5.9
import PackageDescription
let package = Package(
    name: "App",
    platforms: [.iOS("15.1"), .macOS(.v14)],
    dependencies: [.package(path: "a/First"), .package(path: "b/Second")],
    targets: [.target(name: "App", dependencies: [
        .product(name: "FirstSDK", package: "First"),
        .product(name: "SecondSDK", package: "Second"),
    ])]
)
"""
FRAMEWORK = {"AvailableLibraries": [], "CFBundlePackageType": "XFWK"}


@pytest.fixture
def files_of(render):
    def generate(name="Net", runtime=None, package=None):
        sdk = plan_sdk(name, "a.b", {name: render.sdk.models[0].spec})
        sdk = replace(sdk, packaging=Packaging(ios_package=package))
        return TARGETS["ios"].files(
            renderer_for(replace(sdk, runtime_version=runtime or sdk.runtime_version))
        )

    return generate


def test_the_default_runtime_is_the_pods_archive_with_its_checksum(files_of):
    files = files_of()
    binary = files["Net/onnxruntime-binary/Package.swift"]

    assert '.package(path: "onnxruntime-binary")' in files["Net/Package.swift"]
    assert "download.onnxruntime.ai/pod-archive-onnxruntime-c-1.28.0.zip" in binary
    assert "b503cf5949ab718a1dff17d1643237ecc0fecf50ad86264572dcafddb140a327" in binary


@pytest.mark.parametrize(
    ("runtime", "package", "identity"),
    [
        ("1.24.2", None, "onnxruntime-swift-package-manager"),
        ("1.28.0", "https://example.com/team/runtime.git", "runtime"),
        ("1.28.0", "git@example.com:team/runtime.git", "runtime"),
    ],
)
def test_a_repository_is_asked_for_the_exact_version(files_of, runtime, package, identity):
    files = files_of(runtime=runtime, package=package)
    manifest = files["Net/Package.swift"]

    assert re.search(rf'url: "[^"]+/{identity}(\.git)?",\s+exact: "{runtime}"', manifest)
    assert f'package: "{identity}"' in manifest
    assert not any("onnxruntime-binary" in path for path in files)


def test_a_runtime_with_telemetry_links_what_that_needs(files_of):
    linked = [
        '"Network"' in files_of(runtime=runtime)["Net/Package.swift"]
        for runtime in ("1.28.0", "1.29.0")
    ]

    assert linked == [False, True]


def test_a_projects_own_manifest_that_asks_microsoft_for_a_missing_tag_is_pointed_out(
    render, tmp_path, capsys
):
    released = '.package(url: "https://github.com/microsoft/x", exact: "{{ sdk.runtime_version }}")'
    sdk = replace(render.sdk, templates=write_sources(tmp_path, {"ios/Package.swift.j2": released}))

    for quiet in (render.sdk, replace(sdk, runtime_version="1.24.2")):
        TARGETS["ios"].files(renderer_for(quiet))
    assert capsys.readouterr().err == ""
    TARGETS["ios"].files(renderer_for(sdk))
    assert "has no ONNX Runtime 1.28.0" in capsys.readouterr().err


@pytest.mark.parametrize("package", ["", "..", 'a"/b', "a\\b", "a\n/b"])
def test_a_package_that_swift_cannot_name_is_refused(package):
    with pytest.raises(BadInputError, match="Swift package's URL or folder"):
        Packaging(ios_package=package)


@pytest.mark.long
def test_swiftpm_reads_the_binary_target(files_of, tmp_path):
    folder = write_sources(tmp_path, files_of()) / "Net/onnxruntime-binary"

    [target] = json.loads(swift_tool(folder, "swift-package", "dump-package"))["targets"]

    assert (target["name"], target["type"]) == ("onnxruntime", "binary")
    assert target["url"].endswith("-1.28.0.zip")


@pytest.mark.long
@pytest.mark.parametrize("shared", [None, "../../a/First/onnxruntime-binary"])
def test_swiftpm_gives_two_sdks_one_stand_in_framework(files_of, tmp_path, shared):
    app = write_sources(tmp_path / "app", {"Package.swift": APP, "Sources/App/a.swift": ""})
    write_sources(app / "a", files_of("First"))
    write_sources(app / "b", files_of("Second", package=shared))
    for manifest in app.rglob("onnxruntime-binary/Package.swift"):
        local = re.sub(
            r'url: .*\n.*checksum: ".*"', 'path: "onnxruntime.xcframework"', manifest.read_text()
        )
        info = plistlib.dumps(FRAMEWORK).decode()
        write_sources(
            manifest.parent, {"Package.swift": local, "onnxruntime.xcframework/Info.plist": info}
        )

    output = swift_tool(app, "swift-package", "show-dependencies", "--format", "json")

    remarks, _, graph = output.partition("{")
    sdks = json.loads("{" + graph)["dependencies"]
    runtimes = [runtime["path"] for sdk in sdks for runtime in sdk["dependencies"]]
    assert (len(runtimes), len(set(runtimes))) == (2, 1)
    assert ("warning" in remarks) == (shared is None), remarks
