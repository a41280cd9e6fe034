"""Stand-ins for xcodegen, xcodebuild and xcrun, which build the XCTest with GNUstep and run it.

They play Xcode 15 with one simulator and one iPhone, and know only the arguments that sdkgen
should give.
"""

import argparse
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

SIMULATOR_UDID = "5A1B2C3D-0000-4000-8000-000000000001"
IPHONE_UDID = "00008110-000000000000001E"

_STAND_INS = Path(__file__).parent / "stand_ins/xcode"
_DESTINATIONS = (f"platform=iOS Simulator,id={SIMULATOR_UDID}", f"platform=iOS,id={IPHONE_UDID}")


def install(folder: Path) -> None:
    """Puts the commands into `folder`, which also holds the apps' containers."""
    folder.mkdir()
    python = shlex.join([sys.executable, __file__, str(folder)])
    for name in ("xcodegen", "xcodebuild", "xcrun"):
        (folder / name).write_text(f'#!/bin/sh\nexec {python} {name} "$@"\n')
        (folder / name).chmod(0o755)


def simulator_listing(simulators) -> str:
    """As simctl prints it, from each one's UDID, name, runtime and state."""
    runtimes = {}
    for udid, name, runtime, state in simulators:
        kind = f"com.apple.CoreSimulator.SimDeviceType.{name.replace(' ', '-')}"
        device = {"udid": udid, "name": name, "state": state, "deviceTypeIdentifier": kind}
        runtimes.setdefault(f"com.apple.CoreSimulator.SimRuntime.{runtime}", []).append(device)
    return json.dumps({"devices": runtimes}, indent=2)


def _require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"error: {complaint}")


def _xcodegen(containers: Path, arguments: list[str]) -> None:
    _require(arguments[:2] == ["generate", "--spec"] and len(arguments) == 3, "unknown arguments")
    _require("USER" in os.environ, "Couldn't find current username")
    spec = json.loads(Path(arguments[2]).read_text())
    for package in spec["packages"].values():
        _require(Path(package["path"], "Package.swift").is_file(), f"invalid package {package}")
    for target in spec["targets"].values():
        for source in target["sources"]:
            _require(Path(source["path"]).exists(), f"missing source directory {source}")
    Path(f"{spec['name']}.xcodeproj").write_text(json.dumps(spec))


def _xcodebuild(containers: Path, arguments: list[str]) -> None:
    if arguments == ["-version"]:
        version = os.environ.get("STAND_IN_XCODE", "15.4")
        _require(version, "tool 'xcodebuild' requires Xcode")
        print(f"Xcode {version}\nBuild version 15F31d")
        return
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("action", choices=["build-for-testing", "test-without-building"])
    parser.add_argument("settings", nargs="*")
    for name in ("project", "scheme", "derivedDataPath", "clonedSourcePackagesDirPath"):
        parser.add_argument(f"-{name}", required=True)
    parser.add_argument("-configuration", choices=["Debug", "Release"])
    parser.add_argument("-destination", choices=_DESTINATIONS, required=True)
    parser.add_argument("-parallel-testing-enabled", choices=["YES", "NO"])
    parser.add_argument("-collect-test-diagnostics", choices=["on-failure", "never"])
    for name in ("quiet", "allowProvisioningUpdates"):
        parser.add_argument(f"-{name}", action="store_true")
    options = parser.parse_intermixed_args(arguments)
    spec = json.loads(Path(options.project).read_text())
    project_format = spec["options"].get("projectFormat", "xcode16_0")
    _require(project_format in ("xcode14_0", "xcode15_0"), "a future Xcode project file format")
    host = spec["targets"][options.scheme]
    [tests] = (spec["targets"][name] for name in host["scheme"]["testTargets"])
    if IPHONE_UDID in options.destination:
        _require({"target": options.scheme} in tests["dependencies"], "a device needs a host app")
        _require(spec["settings"]["DEVELOPMENT_TEAM"], "signing requires a development team")
    bundle = Path(options.derivedDataPath, "Tests.xctest")
    if options.action == "build-for-testing":
        _build(spec, tests, bundle)
        return
    _require(options.collect_test_diagnostics == "never", "a crash would wait for a sysdiagnose")
    home = containers / host["settings"]["PRODUCT_BUNDLE_IDENTIFIER"]
    (home / "Documents").mkdir(parents=True, exist_ok=True)
    prefix = "TEST_RUNNER_"
    env = {n.removeprefix(prefix): v for n, v in os.environ.items() if n.startswith(prefix)}
    env |= {"HOME": str(home), "LD_LIBRARY_PATH": str(bundle)}
    tests_process = subprocess.Popen([bundle / "tests"], cwd="/", env=env)
    if name := os.environ.get("STAND_IN_SIGNAL"):
        tests_process.send_signal(signal.Signals[name])
    if os.environ.get("STAND_IN_UNPLUG"):
        (containers / "unplugged").touch()
    code = tests_process.wait()
    if code < 0:
        name = signal.Signals(-code).name.removeprefix("SIG").lower()
        print(f"Testing failed:\n\tTest crashed with signal {name}.")
    sys.exit(65 if code else 0)


def _build(spec: dict, tests: dict, bundle: Path) -> None:
    from sdkgen.codegen.sdk import DEFAULT_RUNTIME
    from sdkgen.toolchain.machine import host_machine
    from sdkgen.toolchain.objc_program import find_objc_toolchain
    from sdkgen.toolchain.onnx_runtime import ort_libraries

    def texts(folder: Path, prefix: str = "") -> dict[str, str]:
        files = filter(Path.is_file, sorted(folder.rglob("*")))
        return {f"{prefix}{path.relative_to(folder)}": path.read_text() for path in files}

    bundle.mkdir(parents=True)
    [product] = (item for item in tests["dependencies"] if "package" in item)
    package = spec["packages"][product["package"]]["path"]
    manifests = "".join(path.read_text() for path in Path(package).rglob("Package.swift"))
    version = os.environ.get("STAND_IN_RUNTIME", DEFAULT_RUNTIME)
    has_runtime = f'exact: "{version}"' in manifests or f"-{version}.zip" in manifests
    _require(has_runtime, "no such version of a package")
    sources = texts(Path(package, "Sources", product["product"]))
    for source in tests["sources"]:
        folder = Path(source["path"])
        if (source.get("type"), source.get("buildPhase")) == ("folder", "resources"):
            _require(not any(map(Path.is_symlink, folder.rglob("*"))), "invalid symlink in bundle")
            # This is where GNUstep looks for the bundle of a program named tests.
            shutil.copytree(folder, bundle / "Resources/tests" / folder.name)
        else:
            sources |= texts(folder, f"{folder}/")
    toolchain = find_objc_toolchain()
    own = {path: sources.pop(path) for path in [*sources] if "XCTest.h" in sources[path]}
    headers = {path: text for path, text in sources.items() if path.endswith(".h")}
    strict = ["-I", str(_STAND_INS), "-Wall", "-Wextra", "-Werror"]
    objects = toolchain.compile(sources)
    objects += toolchain.compile(own | headers | texts(_STAND_INS), strict)
    shutil.copy(toolchain.link("tests", objects), bundle)
    for name, path in ort_libraries(host_machine()).items():
        (bundle / name).symlink_to(path)


def _xcrun(containers: Path, arguments: list[str]) -> None:
    _require(not (containers / "unplugged").exists(), "The specified device was not found.")
    match arguments:
        case ["--sdk", "iphonesimulator", "--show-sdk-version"]:
            print("17.5")
        case ["simctl", "list", "--json", "devices", "available"]:
            print(simulator_listing([(SIMULATOR_UDID, "iPhone 15", "iOS-17-5", "Shutdown")]))
        case ["simctl", "bootstatus", udid, "-b"]:
            _require(udid == SIMULATOR_UDID, f"Invalid device: {udid}")
        case ["simctl", "get_app_container", udid, app, "data"]:
            _require(udid == SIMULATOR_UDID and (containers / app).is_dir(), "No such app")
            print(containers / app)
        case ["devicectl", "device", "info", "details", "--device", udid]:
            _require(udid == IPHONE_UDID, "The specified device was not found.")
        case ["devicectl", "device", "copy", "from", *pairs]:
            options = dict(zip(pairs[::2], pairs[1::2], strict=True))
            _require(options["--device"] == IPHONE_UDID, "The specified device was not found.")
            _require(options["--domain-type"] == "appDataContainer", "unknown domain")
            source = containers / options["--domain-identifier"] / options["--source"]
            shutil.copyfile(source, options["--destination"])
        case _:
            sys.exit(f"error: unknown arguments {arguments}")


if __name__ == "__main__":
    commands = {"xcodegen": _xcodegen, "xcodebuild": _xcodebuild, "xcrun": _xcrun}
    commands[sys.argv[2]](Path(sys.argv[1]), sys.argv[3:])
