"""The JavaScript engine of a host. `sdkgen verify` uses JavaScriptCore."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sdkgen.errors import MissingToolError
from sdkgen.harness.bindings.react_native.upstream import ReactNative
from sdkgen.resources import ROOT
from sdkgen.toolchain.compiler import Compiler, installed_clang, system_includes

_HEADERS = Path("/usr/include/webkitgtk-4.1")
# Hermes has external buffers and strings that hold a NUL. The JavaScriptCore adapter has neither.
_ADAPTER_PATCHES = {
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


@dataclass(frozen=True)
class Engine(ABC):
    react_native: ReactNative
    """The release whose JSI the engine implements."""

    @abstractmethod
    def compiler(self) -> Compiler:
        """For everything in the host, which must use the engine's C++ library."""

    @abstractmethod
    def source(self) -> str:
        """C++ that defines `host::make_runtime`."""

    @abstractmethod
    def source_flags(self) -> Sequence[str]:
        """What it takes to compile `source`."""

    @abstractmethod
    def link_flags(self) -> Sequence[str]: ...

    @abstractmethod
    def prepare_script(self, script: Path) -> None:
        """Rewrites a bundle of ES2020 into what the engine runs."""


class JavaScriptCore(Engine):
    def compiler(self) -> Compiler:
        clang = installed_clang()
        if not clang or not (_HEADERS / "JavaScriptCore").is_dir():
            raise MissingToolError(
                "--binding react-native needs Linux with clang and JavaScriptCore. "
                "On Debian 12: apt-get install clang-19 libjavascriptcoregtk-4.1-dev"
            )
        return clang

    def source(self) -> str:
        common = self.react_native.common_folder()
        adapter = (common / "jsc/JSCRuntime.cpp").read_text(encoding="utf-8")
        for old, new in _ADAPTER_PATCHES.items():
            if old not in adapter:
                raise MissingToolError(f"{common} has changed. Delete it and its .done marker.")
            adapter = adapter.replace(old, new)
        own = (ROOT / "runners/react_native/host/javascriptcore.cpp").read_text(encoding="utf-8")
        return f"#include <codecvt>\n#include <locale>\n{adapter}{own}"

    def source_flags(self) -> Sequence[str]:
        return ["-O1", *system_includes([self.react_native.common_folder() / "jsc", _HEADERS])]

    def link_flags(self) -> Sequence[str]:
        return ["-ljavascriptcoregtk-4.1"]

    def prepare_script(self, script: Path) -> None:
        """It runs ES2020 as it is."""


JAVASCRIPTCORE = JavaScriptCore(ReactNative())
