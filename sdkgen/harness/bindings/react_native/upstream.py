"""React Native's own C++ and codegen, made to work outside an app."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.resources import ROOT
from sdkgen.toolchain.node import locked_packages, package_contents, run_node
from sdkgen.toolchain.sources import write_sources

_HOST_PROJECT = ROOT / "runners/react_native/host"
_INCLUDE_FOLDERS = ("", "jsi", "callinvoker", "react/nativemodule/core")
_UNITS = (
    "jsi/jsi/jsi.cpp",
    "react/bridging/LongLivedObject.cpp",
    "react/utils/jsi-utils.cpp",
    "react/nativemodule/core/ReactCommon/TurboModule.cpp",
    "react/nativemodule/core/ReactCommon/TurboModuleBinding.cpp",
    "react/nativemodule/core/ReactCommon/TurboModuleWithJSIBindings.cpp",
)
# The bridging headers name this class, and nothing here uses it.
_FOLLY = {"folly/dynamic.h": "#pragma once\nnamespace folly {\nstruct dynamic {};\n}\n"}
_CODEGEN = """
const [, root, libraryName] = process.argv;
require(`${root}/lib/generators/RNCodegen`).generate(
  { libraryName, schema: require('./schema.json'), outputDirectory: '.' },
  { generators: ['modulesCxx'] },
);
"""


def host_tools() -> Path:
    return locked_packages(_HOST_PROJECT)


def turbo_module_source() -> str:
    """JSI and the TurboModule system, as one unit for speed."""
    # Older releases use this macro of bionic and Darwin, which glibc lacks.
    return "#define __unused\n" + "".join(f"#include <{name}>\n" for name in _UNITS)


@dataclass(frozen=True)
class ReactNative:
    """One release."""

    version: str = "0.88.2"
    npm_project: Path = _HOST_PROJECT
    """A folder whose package-lock.json has the release's codegen."""

    def common_folder(self) -> Path:
        return package_contents("react-native", self.version) / "ReactCommon"

    def include_folders(self) -> list[Path]:
        key = digest(*_FOLLY.values())
        folly = cached_folder(f"headers/{key}", lambda folder: write_sources(folder, _FOLLY))
        return [folly, *(self.common_folder() / folder for folder in _INCLUDE_FOLDERS)]

    def generated_headers(self, package: Mapping[str, str]) -> Path:
        """What the codegen makes of a generated package's spec."""
        specs = {path: text for path, text in package.items() if path.startswith("src/Native")}
        name = json.loads(package["package.json"])["codegenConfig"]["name"]
        codegen = locked_packages(self.npm_project) / "@react-native/codegen"

        def fill(folder: Path) -> None:
            combine = codegen / "lib/cli/combine/combine-js-to-schema-cli.js"
            run_node(["node", combine, "schema.json", *specs], write_sources(folder, specs))
            run_node(["node", "--eval", _CODEGEN, codegen, name], folder)

        return cached_folder(f"codegen/{digest(str(codegen), name, *specs.values())}", fill)
