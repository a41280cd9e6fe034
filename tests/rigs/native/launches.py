"""Launches of a small Java app, each in a new process, with what the kernel counted of them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sdkgen.model.reader import read_model
from sdkgen.resources import ROOT
from sdkgen.toolchain.jdk import find_jdk
from tests.rigs.models import WIDTH
from tests.rigs.models.reference import reference_outputs
from tests.rigs.native.programs import classpath, compile_java, read_sources, run, sdk_jar

# A small heap that is all there from the start, and no compiler: the VM's own memory stays still.
_STEADY = ("-XX:+UseSerialGC", "-Xint", "-Xms16m", "-Xmx16m", "-XX:+AlwaysPreTouch")


@dataclass(frozen=True)
class State:
    """After one step. The kernel's figures count from the start."""

    error: str
    private: int
    peak: int
    kernel_written: int
    result: np.ndarray
    weights: str = ""
    is_packing: bool = False
    mapped: int = 0
    copied: int = 0
    written: int = 0
    notes: str = ""

    @staticmethod
    def parse(error, private, peak, kernel_written, result, *report):
        counted = (
            error,
            int(private),
            int(peak),
            int(kernel_written),
            np.array(json.loads(result)),
        )
        if not report:
            return State(*counted)
        weights, is_packing, *sizes, notes = report
        return State(*counted, weights, is_packing == "true", *map(int, sizes), notes)


class App:
    """Its steps are those of tests/native/programs/Steps.java."""

    def __init__(self, sdk, libraries: Path, cache: Path):
        jar = sdk_jar(sdk)
        program = compile_java(read_sources(ROOT / "tests/native/programs/Steps.java"), jar)
        self.cache = cache
        self._java = [
            *(find_jdk().tool("java"), *_STEADY, "-XX:MaxDirectMemorySize=1g", "-XX:-UsePerfData"),
            *(f"-Djava.library.path={libraries}", "-cp", classpath(program, jar), "Steps"),
        ]

    def launch(self, model: Path, steps: str, wrapper=()) -> dict[str, State]:
        output = run([*wrapper, *self._java, self.cache, model, *steps.split()])
        lines = [line.split("\t") for line in output.splitlines() if line.startswith("step\t")]
        return {step: State.parse(*rest) for _, step, *rest in lines}

    def files(self) -> list[Path]:
        return sorted(path for path in self.cache.rglob("*") if path.is_file())


def expected_result(model: Path) -> np.ndarray:
    x = np.arange(WIDTH, dtype=np.float32)[None] / WIDTH
    return reference_outputs(model, read_model(model), {"x": x})["y"][0]


def assert_right(state: State, expected: np.ndarray, tolerance=1e-4):
    assert state.error == ""
    np.testing.assert_allclose(state.result, expected, atol=tolerance * np.abs(expected).max())
