"""React Native's own C++ and codegen, made to work outside an app."""

import json
from collections.abc import Mapping
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.codegen.targets.react_native.files import REACT_NATIVE_VERSION
from sdkgen.errors import MissingToolError
from sdkgen.resources import ROOT
from sdkgen.toolchain.node import locked_packages, package_contents, run_node
from sdkgen.toolchain.sources import write_sources

_INCLUDE_FOLDERS = ("", "jsi", "jsc", "callinvoker", "react/nativemodule/core")
_UNITS = (
    "jsi/jsi/jsi.cpp",
    "react/bridging/LongLivedObject.cpp",
    "react/utils/jsi-utils.cpp",
    "react/nativemodule/core/ReactCommon/TurboModule.cpp",
    "react/nativemodule/core/ReactCommon/TurboModuleBinding.cpp",
    "react/nativemodule/core/ReactCommon/TurboModuleWithJSIBindings.cpp",
)
# Hermes has external buffers and strings that hold a NUL. The JavaScriptCore adapter has neither.
_ENGINE_PATCHES = {
    """std::shared_ptr<jsi::MutableBuffer> buffer) {
  throw std::logic_error("Not implemented");""": """std::shared_ptr<jsi::MutableBuffer> buffer) {
  using Owner = std::shared_ptr<jsi::MutableBuffer>;
  const auto release = [](void*, void* owner) { delete static_cast<Owner*>(owner); };
  return createObject(JSObjectMakeArrayBufferWithBytesNoCopy(
      ctx_, buffer->data(), buffer->size(), release, new Owner(buffer), nullptr))
      .getArrayBuffer(*this);""",
    "JSStringRef stringRef = JSStringCreateWithUTF8CString(tmp.c_str());": """
  const auto units =
      std::wstring_convert<std::codecvt_utf8_utf16<char16_t>, char16_t>().from_bytes(tmp);
  JSStringRef stringRef =
      JSStringCreateWithCharacters(reinterpret_cast<const JSChar*>(units.data()), units.size());""",
}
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
    return locked_packages(ROOT / "runners/react_native/host")


def _common() -> Path:
    return package_contents("react-native", REACT_NATIVE_VERSION) / "ReactCommon"


def include_folders() -> list[Path]:
    folly = cached_folder(f"headers/{digest(*_FOLLY.values())}", lambda f: write_sources(f, _FOLLY))
    return [folly, *(_common() / folder for folder in _INCLUDE_FOLDERS)]


def engine_sources() -> dict[str, str]:
    """JSI, its JavaScriptCore adapter and the TurboModule system, as one unit for speed."""
    adapter = (_common() / "jsc/JSCRuntime.cpp").read_text(encoding="utf-8")
    for old, new in _ENGINE_PATCHES.items():
        if old not in adapter:
            raise MissingToolError(f"{_common()} has changed. Delete it and its .done marker.")
        adapter = adapter.replace(old, new)
    includes = ("codecvt", "locale", *_UNITS)
    return {"engine.cpp": "".join(f"#include <{name}>\n" for name in includes) + adapter}


def generated_headers(package: Mapping[str, str]) -> Path:
    """What React Native's codegen makes of a generated package's spec."""
    specs = {path: text for path, text in package.items() if path.startswith("src/Native")}
    name = json.loads(package["package.json"])["codegenConfig"]["name"]
    codegen = host_tools() / "@react-native/codegen"

    def fill(folder: Path) -> None:
        combine = codegen / "lib/cli/combine/combine-js-to-schema-cli.js"
        run_node(["node", combine, "schema.json", *specs], write_sources(folder, specs))
        run_node(["node", "--eval", _CODEGEN, codegen, name], folder)

    return cached_folder(f"codegen/{digest(str(codegen), name, *specs.values())}", fill)
