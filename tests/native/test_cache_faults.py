"""What can befall a load's files, through the generated Java API."""

import random
import shutil
import subprocess
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from sdkgen.model.reader import read_model
from sdkgen.toolchain.jdk import find_jdk
from tests.rigs import models
from tests.rigs.faults.disk import attempt, random_steps, read_only, steps_needing_room, tree
from tests.rigs.models import rewritten
from tests.rigs.models.reference import reference_outputs
from tests.rigs.native.programs import classpath, compile_java, read_sources, run, sdk_jar


@dataclass(frozen=True)
class Result:
    outcome: str
    """The weights mode in use, or an error code."""
    written: int
    is_right: bool
    notes: str


class App:
    def __init__(self, playground, scratch, proto):
        jar = sdk_jar(playground.sdk)
        program = read_sources(Path(__file__).with_name("programs") / "LoadLayers.java")
        self.folder, self.cache = playground.folder, scratch / "cache"
        self.model = models.save(proto, scratch / "Layers.onnx")
        ones = {"x": np.ones((1, 256), np.float32)}
        self._expected = reference_outputs(self.model, read_model(self.model), ones)["y"][0, 0]
        self._java = [
            *(find_jdk().tool("java"), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
            *("-XX:-UsePerfData", f"-XX:ErrorFile={scratch}/crash.log"),
            f"-Djava.library.path={self.folder / 'lib'}",
            *("-cp", classpath(compile_java(program, jar), jar), "LoadLayers"),
        ]

    def command(self, way, weights="AUTO"):
        return [*self._java, self.cache, weights, self.model, way]

    def result_in(self, output):
        [line] = [line for line in output.splitlines() if line.startswith("result ")]
        _, outcome, written, first, notes = line.split(" ", 4)
        return Result(outcome, int(written), abs(float(first) - self._expected) < 1e-4, notes)

    def load(self, way="file", weights="AUTO", wrapper=()):
        return self.result_in(run([*wrapper, *self.command(way, weights)], cwd=self.folder))

    def attempt(self, way, *fault):
        """Starts from a cache folder that holds one file, which is the app's own."""
        shutil.rmtree(self.cache, ignore_errors=True)
        self.cache.mkdir()
        (self.cache / "own").write_text("own")
        return attempt(self.command(way), self.cache, *fault)

    def sizes(self):
        """The lists hold the files' inodes, whose numbers of digits vary."""
        files = {name: data for name, data in tree(self.cache).items() if data is not None}
        return sorted(0 if name.endswith(".list") else len(data) for name, data in files.items())


@pytest.fixture
def app(playground, disk_path):
    return App(playground, disk_path, rewritten.mixed())


@pytest.mark.parametrize(
    ("way", "kills"),
    [
        ("keyed stream", 4),
        pytest.param("file", 40, marks=pytest.mark.long),
        *(pytest.param(way, 30, marks=pytest.mark.long) for way in ("stream", "keyed stream")),
    ],
)
def test_the_load_after_a_kill_is_right_and_clears_up(app, way, kills):
    steps = app.attempt(way).steps
    whole, found = app.sizes(), Counter()

    for step in random_steps(steps, kills, way):
        app.attempt(way, "kill", step)
        found[steps[step - 1], any("partial" in name for name in tree(app.cache))] += 1

        result = app.load(way)

        assert (result.outcome, result.is_right) == ("CACHED", True), (step, result)
        assert app.sizes() == whole, step

    print(f"{way}: {kills} kills among {len(steps)} steps; (call, left a part): {dict(found)}")
    assert ("write", True) in found


@pytest.mark.parametrize(
    ("way", "times"),
    [
        ("file", 3),
        *(pytest.param(w, 100, marks=pytest.mark.long) for w in ("file", "keyed stream")),
    ],
)
def test_a_fake_disk_that_fills_during_a_load_gives_a_fallback_or_an_error(app, way, times):
    steps = app.attempt(way).steps
    whole = app.sizes()

    for step in steps_needing_room(steps, times):
        result = app.result_in(app.attempt(way, "full", step).output)

        assert "No space left on device" in result.notes, (step, result)
        if way == "file" or result.outcome == "MAPPED":
            assert (result.outcome, result.is_right) == ("MAPPED", True), (step, result)
        else:
            assert result.outcome == "CACHE_UNAVAILABLE", (step, result)
        assert not any("partial" in name for name in tree(app.cache)), step
        assert (app.load(way).outcome, app.sizes()) == ("CACHED", whole), step


def test_a_read_only_cache_is_used_if_it_is_filled_and_else_done_without(app):
    app.cache.mkdir()
    locked = read_only(app.cache)

    empty = app.load(wrapper=locked)
    insisting = app.load(weights="CACHED", wrapper=locked)
    app.load()
    filled = app.load(wrapper=locked)

    assert (empty.outcome, empty.is_right) == ("MAPPED", True)
    assert insisting.outcome == "CACHE_UNAVAILABLE"
    assert "Read-only file system" in empty.notes
    assert "Read-only file system" in insisting.notes
    assert filled == Result("CACHED", 0, True, "[]")


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(s, marks=pytest.mark.long) for s in range(1, 10))]
)
def test_two_processes_take_turns_at_building_one_entry(app, seed):
    order, results = random.Random(seed), []
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1, "text": True}
        running = [
            stack.enter_context(subprocess.Popen(app.command("in step"), **pipes)) for _ in "ab"
        ]
        stack.callback(lambda: [process.kill() for process in running])
        assert [process.stdout.readline() for process in running] == 2 * ["waiting\n"]
        while running:
            process = order.choice(running)
            process.stdin.write("\n")
            if (line := process.stdout.readline()) != "waiting\n":
                results.append(app.result_in(line))
                running.remove(process)

    assert [(result.outcome, result.is_right) for result in results] == 2 * [("CACHED", True)]
    assert app.load() == Result("CACHED", 0, True, "[]")


@pytest.mark.parametrize("weights", ["MAPPED", "CACHED"])
def test_writing_into_a_mapped_file_does_what_the_docs_warn_of(playground, disk_path, weights):
    app = App(playground, disk_path, models.layers())
    overwritten = app.load("overwrite", weights)
    shutil.copy(app.folder / "Layers.onnx", app.model)
    truncated = attempt(app.command("truncate", weights), app.cache, cwd=app.folder)

    if weights == "MAPPED":
        assert (overwritten.outcome, overwritten.is_right) == ("MAPPED", False)
        assert truncated.exit_code != 0
        assert "SIGBUS" in truncated.output
    else:
        # All of this model's weights are packed. Any that were not would be as above.
        assert overwritten.is_right
        assert app.result_in(truncated.output).is_right
