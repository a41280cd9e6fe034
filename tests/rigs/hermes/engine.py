"""Hermes as the engine of the React Native host, for the newest release and the oldest."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.codegen.targets.react_native.files import OLDEST_REACT_NATIVE
from sdkgen.errors import MissingToolError
from sdkgen.harness.bindings.react_native.engine import Engine
from sdkgen.harness.bindings.react_native.upstream import ReactNative
from sdkgen.resources import ROOT
from sdkgen.toolchain.compiler import Compiler, installed_clang, sdk_flags, system_includes
from sdkgen.toolchain.node import locked_packages, run_node
from tests.rigs.debian.packages import LIBCXX
from tests.rigs.downloads import maven
from tests.rigs.hermes import import_table
from tests.rigs.native.programs import read_sources

_HERE = Path(__file__).parent
# Hermes relies on React Native's Babel preset for some syntax, such as `let` in loops.
_BABEL = """
const { transformFileSync } = require('@babel/core');
const [, script] = process.argv;
const options = { dev: false, enableBabelRuntime: false, disableImportExportTransform: true };
const presets = [['module:@react-native/babel-preset', options]];
const { code } = transformFileSync(script, { presets, configFile: false, compact: false });
require('fs').writeFileSync(script, code);
"""


class _UnoptimizedCompiler(Compiler):
    """Even the core is compiled again for libc++, and optimising would double the time."""

    def compile(self, sources, suffix, flags):
        return super().compile(sources, suffix, [*flags, "-O0"])


@dataclass(frozen=True)
class Hermes(Engine):
    artifact: str
    """In Maven, without its type."""
    bytecode_compiler: str
    """In the release's node_modules."""

    def compiler(self) -> Compiler:
        clang = installed_clang()
        if not clang:
            raise MissingToolError("Hermes needs clang. Run scripts/install-system-packages.")
        headers = system_includes([_llvm() / "include/c++/v1"])
        libraries = ("-nostdinc++", "-nostdlib++", "-Qunused-arguments", *headers)
        return _UnoptimizedCompiler((*clang.command, *libraries))

    def source(self) -> str:
        return (_HERE / "runtime.cpp").read_text(encoding="utf-8")

    def source_flags(self) -> list[str]:
        return system_includes(list(self._unpacked().glob("prefab/modules/*/include")))

    def link_flags(self) -> list[str]:
        compiler, folder = self.compiler(), _llvm() / "lib"
        sources = read_sources(_HERE / "android_libraries.cpp")
        android = compiler.compile(sources, ".cpp", [*sdk_flags(), "-fvisibility=default"])
        [hermes] = self._unpacked().glob("*.so")
        # Hermes has LLVM's unwinder inside, so that one must come before GCC's.
        runtime = (folder / f"lib{name}.so.1" for name in ("unwind", "c++", "c++abi"))
        # Unlike the newer RUNPATH, an RPATH also serves the libraries' own dependencies.
        search = f"-Wl,--disable-new-dtags,-rpath,{folder},-rpath,{hermes.parent},--no-as-needed"
        return [search, *map(str, (*android, *runtime, hermes)), "-lm", "-lgcc_s"]

    def prepare_script(self, script: Path) -> None:
        run_node(["node", "--eval", _BABEL, script], self.node_modules().parent)
        self.compile_to_bytecode(script)

    def compile_to_bytecode(self, script: Path) -> None:
        """In place, with the flags of a release build."""
        bytecode = script.with_suffix(".hbc")
        hermesc = self.node_modules() / self.bytecode_compiler
        run_node([hermesc, "-w", "-O", "-emit-binary", "-out", bytecode, script])
        bytecode.replace(script)

    def node_modules(self) -> Path:
        """Those of an app on this release."""
        return locked_packages(self.react_native.npm_project)

    def _unpacked(self) -> Path:
        def fill(folder: Path) -> None:
            [aar] = maven(f"{self.artifact}:aar:release")
            with zipfile.ZipFile(aar) as archive:
                names = archive.namelist()
                archive.extractall(folder, [name for name in names if "/include/hermes/" in name])
                [library] = (n for n in names if n.startswith("jni/x86_64/") and n.endswith(".so"))
                rewritten = import_table.for_glibc(archive.read(library))
            (folder / Path(library).name).write_bytes(rewritten)

        key = digest(self.artifact, Path(import_table.__file__).read_bytes())
        return cached_folder(f"hermes/{key}", fill)


def _llvm() -> Path:
    return LIBCXX.root / "usr/lib/llvm-19"


NEWEST = Hermes(
    ReactNative(npm_project=ROOT / "tests/react_native/tools"),
    "com.facebook.hermes:hermes-android:260318099.0.5",
    "hermes-compiler/hermesc/linux64-bin/hermesc",
)
OLDEST = Hermes(
    ReactNative(OLDEST_REACT_NATIVE, ROOT / "tests/react_native/oldest_tools"),
    # 0.81.0 and 0.81.5 name the same commit of Hermes, in sdks/.hermesversion.
    "com.facebook.react:hermes-android:0.81.5",
    "react-native/sdks/hermesc/linux64-bin/hermesc",
)
