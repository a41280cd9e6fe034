"""Lists all that a program can rely on, one fact a line, so that an addition changes no line."""

import json
from pathlib import Path

from sdkgen.toolchain.node import run_node
from tests.release.listing.java import java_facts
from tests.release.listing.objc import objc_facts
from tests.release.sample import text_files
from tests.release.versions import Version
from tests.rigs.android.tools import android_jar
from tests.rigs.native.programs import compile_java
from tests.rigs.native.react_native import app_tools, onnxruntime_common

_HERE = Path(__file__).parent
RECORDED = _HERE.with_name("surface")
OBJC_HEADERS = "ios/Verified/Sources/VerifiedSDK/include"


def list_surface(version: Version, sdks: Path) -> dict[str, set[str]]:
    """`sdks` are what `version` generated for the sample project."""
    project, package = sdks.parent, typescript_package(sdks)
    version.sdkgen("inspect net.onnx --no-config --json inspection.json", cwd=project)
    version.python("-P", _HERE / "python_side.py", cwd=project)
    entries = ("src/index.ts", "src/onnxruntime.ts")
    lister = ["node", _HERE / "typescript.cjs", app_tools() / "typescript", *entries]
    exports = json.loads((package / "package.json").read_text())["exports"]
    metro = run_node(["node", "-p", "Object.keys(require('./metro.js')).join(' ')"], package)
    facts = {
        **json.loads((project / "surface.json").read_text()),
        "templates": version.sdkgen("templates", cwd=project).splitlines(),
        "java_android": java_facts(java_jar(sdks, "android")),
        "java_jvm": java_facts(java_jar(sdks, "jvm")),
        "objc": objc_facts(sdks / OBJC_HEADERS),
        "typescript": [
            *run_node(lister, package).splitlines(),
            *(f"entry {entry}" for entry in exports),
            *(f"metro {name}" for name in metro.split()),
        ],
    }
    return {part: set(lines) for part, lines in facts.items()}


def java_jar(sdks: Path, target: str) -> Path:
    return compile_java(text_files(sdks / target), *[android_jar()] * (target == "android"))


def typescript_package(sdks: Path) -> Path:
    """The React Native package, with the packages that it imports above it."""
    modules = sdks / "node_modules"
    if not modules.exists():
        modules.mkdir()
        (modules / "react-native").symlink_to(app_tools() / "react-native")
        (modules / "onnxruntime-common").symlink_to(onnxruntime_common())
    return sdks / "react-native"
