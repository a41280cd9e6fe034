"""Builds a program that runs a generated React Native package outside an app."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sdkgen.codegen.rendering import Files, Renderer
from sdkgen.codegen.targets import TARGETS
from sdkgen.codegen.targets.java.files import NATIVE_ROOT
from sdkgen.harness.bindings.react_native import upstream
from sdkgen.harness.bindings.react_native.engine import JAVASCRIPTCORE, Engine
from sdkgen.toolchain.compiler import Compiler, sdk_flags, system_includes
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.node import run_node
from sdkgen.toolchain.sources import under, with_includes, write_sources


@dataclass(frozen=True)
class HostBuild:
    """The parts of a host, to which each build adds a platform and an app."""

    render: Renderer
    engine: Engine = JAVASCRIPTCORE

    @cached_property
    def package(self) -> Files:
        return TARGETS["react-native"].files(self.render)

    @cached_property
    def compiler(self) -> Compiler:
        return self.engine.compiler()

    @cached_property
    def link_flags(self) -> list[str]:
        return [*self.engine.link_flags(), "-ldl", "-pthread"]

    @cached_property
    def generated(self) -> Path:
        """The folder of what React Native's codegen writes."""
        return self.engine.react_native.generated_headers(self.package)

    @cached_property
    def flags(self) -> list[str]:
        """What it takes to see the module's and React Native's headers."""
        return [*self._react_flags(), *system_includes([self.generated])]

    @cached_property
    def headers(self) -> Files:
        sources = under("cpp", self.package) | self._own("*.h")
        sources |= under("ios", self.render.sources("runners/objc/MemorySampler.h", "ios"))
        return {path: text for path, text in sources.items() if not path.endswith(".cpp")}

    def compile(self, sources: Mapping[str, str], flags: Sequence[str] = ()) -> list[Path]:
        """Only the units that include the codegen's header are given its folder.

        That header differs with an SDK's features, and all SDKs share the other units' objects.
        """
        files = {**self.headers, **sources}
        spec = f"{self.render.sdk.name}SpecJSI.h"
        units = [path for path in files if path.endswith(".cpp")]
        apart = {u for u in units if any(spec in files[p] for p in with_includes(u, files))}

        def objects(left_out: set[str], own_flags: list[str]) -> list[Path]:
            kept = {path: text for path, text in files.items() if path not in left_out}
            return self.compiler.compile(kept, ".cpp", [*own_flags, *flags])

        return objects(apart, self._react_flags()) + objects(set(units) - apart, self.flags)

    def module_objects(self) -> list[Path]:
        compiler, sources = self.compiler, under("cpp", self.package)
        core = {path: text for path, text in sources.items() if path.startswith("core/")}
        own = {path: text for path, text in sources.items() if path not in core}
        # Only older releases of the codegen write more than a header.
        written = {unit.name: unit.read_text("utf-8") for unit in self.generated.glob("*.cpp")}
        # With the Objective-C++ binding's flags, so that the two share the core's objects.
        objects = compiler.compile(core, ".cpp", sdk_flags())
        return objects + self.compile(own) + self.compile(written, ["-w"])

    def host_objects(self, *units: str) -> list[Path]:
        """The engine and the program around it, with more of the host's own units."""
        sources = {"engine.cpp": upstream.turbo_module_source() + self.engine.source()}
        flags = [*self._react_flags(), *self.engine.source_flags(), "-w"]
        engine = self.compiler.compile(sources | self._own("host.h"), ".cpp", flags)
        own = {unit: self._own(unit)[unit] for unit in ("main.cpp", "services.cpp", *units)}
        return engine + self.compile(own, ["-O0"])

    def plain_host(self) -> Path:
        objects = self.module_objects() + self.host_objects("no_app.cpp", "files_platform.cpp")
        return self.compiler.link("host", objects, self.link_flags)

    def android_host(self) -> tuple[Path, Path]:
        """The program, and the library that it and its VM both load, as an app does."""
        jdk, name = find_jdk(), f"lib{self.render.sdk.library}.so"
        includes = system_includes(jdk.include_folders)
        bridge = self.compile(under(f"android/{NATIVE_ROOT}", self.package), [*includes, "-O0"])
        flags = ["-shared", f"-Wl,-soname,{name}"]
        library = self.compiler.link(name, self.module_objects() + bridge, flags)
        objects = self.host_objects() + self.compile(self._own("android_app.cpp"), includes)
        vm = jdk.home / "lib/server"
        flags = [*self.link_flags, f"-L{vm}", f"-Wl,-rpath,{vm}", "-ljvm"]
        return self.compiler.link("host", [*objects, library], flags), library

    def bundle(
        self, entry: str, scripts: Mapping[str, str], output: Path, options: Sequence[str] = ()
    ) -> Path:
        """One script of the package's TypeScript, the runner's and `scripts`."""
        sources = {path: text for path, text in self.package.items() if path.startswith("src/")}
        sources |= self.render.sources("runners/react_native/script/*", "runner") | dict(scripts)
        esbuild = upstream.host_tools() / "esbuild/bin/esbuild"
        flags = ["--bundle", "--target=es2020", "--alias:react-native=./runner/react-native.ts"]
        with tempfile.TemporaryDirectory() as temporary:
            run_node(
                [esbuild, entry, *flags, *options, f"--outfile={output}"],
                write_sources(Path(temporary), sources),
            )
        self.engine.prepare_script(output)
        return output

    def _own(self, pattern: str) -> Files:
        return under("host", self.render.sources(f"runners/react_native/host/{pattern}", "host"))

    def _react_flags(self) -> list[str]:
        includes = system_includes(self.engine.react_native.include_folders())
        own = ("-std=c++20", "-fvisibility=default", "-DNDEBUG", "-Wall", "-Wextra")
        return [*sdk_flags(), *own, *includes]
