"""Measures the generated JNI SDK and ONNX Runtime's Java package on one and the same library."""

import os
import platform
import re
import subprocess
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.harness.bindings.java.binding import runner_sources
from sdkgen.harness.bindings.java.libraries import build_jni_library
from sdkgen.harness.launcher import harness_sdk
from sdkgen.harness.protocol.value_file import Value, encode_values
from sdkgen.model.reader import read_model
from sdkgen.toolchain.jdk import build_jar, find_jdk
from sdkgen.toolchain.machine import host_machine
from tests.rigs.downloads import maven
from tests.rigs.native.programs import classpath, read_sources

PROGRAMS = Path(__file__).with_name("programs")
PEER_VERSION = DEFAULT_RUNTIME


@dataclass(frozen=True)
class Sample:
    load_ms: float
    first_result_ms: float
    """From the start of the load."""
    run_ms: float
    load_peak_bytes: int
    private_bytes: int
    """The peak through the first run."""
    left_bytes: int
    """After closing."""
    first_element: float


@dataclass(frozen=True)
class Turn:
    milliseconds: float
    private_bytes: int
    """The peak since before the load."""


class Arena:
    """One model with its inputs, in a folder of its own."""

    def __init__(
        self, folder: Path, model: Path, inputs: Mapping[str, Value], version: str
    ) -> None:
        self.folder, self.model = folder, model
        self.libraries = folder / "lib"
        self.libraries.mkdir(parents=True)
        [peer] = maven(f"com.microsoft.onnxruntime:onnxruntime:{version}")
        with zipfile.ZipFile(peer) as jar:
            for name in filter(re.compile(r".*/linux-x64/.*\.so").match, jar.namelist()):
                (self.libraries / Path(name).name).write_bytes(jar.read(name))
        sdk = harness_sdk({"Subject": read_model(model)})
        render = renderer_for(sdk)
        files = TARGETS["jvm"].files(render)
        bridge = build_jni_library(files, sdk.library, host_machine())
        (self.libraries / bridge.name).symlink_to(bridge)
        files |= runner_sources(render) | read_sources(*PROGRAMS.glob("*.java"))
        self._classpath = classpath(build_jar(files, options=["-cp", str(peer)]), peer)
        ports = sdk.models[0].input_ports
        self._names = [port.name for port in ports]
        values = encode_values([inputs[name] for name in self._names], [p.type for p in ports])
        (folder / "inputs").write_bytes(values)

    def _command(self, program: str, contender: str, threads: int, is_watched: bool) -> list[str]:
        """`contender` is a weights mode, `background` or `ort-path`.

        Only a watched process has figures of memory, and only the others have undisturbed times.
        """
        paths = [
            f"-D{key}={self.libraries}" for key in ("java.library.path", "onnxruntime.native.path")
        ]
        java = [str(find_jdk().tool("java")), "-XX:+UseSerialGC", "-Xmx3g", *paths]
        java.append(f"-Dunwatched={not is_watched}")
        arguments = [contender, str(threads), ",".join(self._names), str(self.model)]
        return [*java, "-cp", self._classpath, f"sdkgen.runner.{program}", *arguments]

    def measure(
        self, contender: str, batches: int = 1, runs: int = 1, *, is_watched: bool = True
    ) -> Sample:
        command = [*self._command("Measure", contender, 1, is_watched), str(batches), str(runs)]
        output = subprocess.check_output(command, cwd=self.folder, text=True)
        load, result, run, *memory, first = map(float, output.split()[-7:])
        return Sample(load / 1e6, result / 1e6, run / 1e6, *map(int, memory), first)

    @contextmanager
    def taking_turns(
        self, contender: str, threads: int, *, is_watched: bool
    ) -> Iterator[Callable[[str], Turn]]:
        """Yields what gives one order to the contender, such as "run 3" or "decode 10"."""
        command = self._command("TakeTurns", contender, threads, is_watched)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=self.folder, **pipes) as process:

            def take_turn(order: str) -> Turn:
                print(order, file=process.stdin, flush=True)
                nanoseconds, peak = map(int, process.stdout.readline().split())
                return Turn(nanoseconds / 1e6, peak)

            yield take_turn


def drop_from_page_cache(paths: Iterable[Path]) -> None:
    os.sync()
    for path in paths:
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def hardware() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{os.cpu_count()} cores of {name[1] if name else platform.machine()}, Linux"


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    titles = list(header)
    for row in (titles, ["---"] * len(titles), *rows):
        print(f"| {' | '.join(row)} |")
    print()
