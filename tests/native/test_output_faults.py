"""`sdkgen pack` and `sdkgen generate` are killed, or run out of disk, while they write."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from sdkgen.cli import main
from tests.rigs import models
from tests.rigs.faults.disk import on_tmpfs, random_steps, sdkgen_attempts, steps_needing_room, tree
from tests.rigs.native.programs import run

MINE = {"pack": "notes.txt", "generate": "android/src/main/java/a/b/Mine.java"}


@dataclass
class Output:
    """A folder with a file of the user's, which three different runs of one command write to."""

    command: str
    scratch: Path
    attempt_sdkgen: Callable

    @property
    def folder(self):
        return self.scratch / "out"

    def arguments(self, version, *more):
        options = {
            "pack": ["--max-file-size", ("600K", "600K", "1M")[version]],
            "generate": ["--name", ("One", "Two", "Two")[version], "--package", "a.b"],
        }[self.command]
        model = self.scratch / f"{version}/m.onnx"
        return [self.command, str(model), *options, "-o", str(self.folder), *more]

    def make(self, version, exit_code=0):
        result = CliRunner().invoke(main, self.arguments(version), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return tree(self.folder)

    def reset(self, version=None):
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / MINE[self.command]).parent.mkdir(parents=True)
        (self.folder / MINE[self.command]).write_text("mine")
        return tree(self.folder) if version is None else self.make(version)

    def restore(self, files):
        shutil.rmtree(self.folder)
        for name, data in files.items():
            if data is not None:
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / name).write_bytes(data)

    def attempt(self, *fault, force=False):
        more = ["--force"] if force and self.command == "pack" else []
        return self.attempt_sdkgen(self.arguments(1, *more), self.folder, *fault)


@pytest.fixture(scope="module")
def attempt_sdkgen():
    with sdkgen_attempts() as attempt:
        yield attempt


@pytest.fixture(params=["pack", "generate"])
def output(request, tmp_path, attempt_sdkgen):
    if request.param == "pack":
        protos = [models.layers(seed=10 * version) for version in range(3)]
    else:
        protos = [models.arithmetic(), models.endless(), models.passing_through()]
    for version, proto in enumerate(protos):
        models.save(proto, tmp_path / f"{version}/m.onnx")
    return Output(request.param, tmp_path, attempt_sdkgen)


def visible(files):
    return {name: data for name, data in files.items() if "/." not in f"/{name}" and data}


def assert_no_wrong_model(left, *wholes):
    """A pack's graph and manifest are absent, or have all their own files around them."""
    if "m.onnx" in left or "m.manifest.json" in left:
        manifest = {} if "m.manifest.json" in left else {"m.manifest.json": None}
        assert any(left | manifest == visible(whole) | manifest for whole in wholes)


@pytest.mark.parametrize(
    ("earlier", "kills"),
    [(0, 3), *(pytest.param(earlier, 50, marks=pytest.mark.long) for earlier in (0, None))],
)
def test_the_run_after_a_kill_needs_no_force(output, earlier, kills):
    wholes = [output.reset(version) for version in range(3)]
    before = output.reset(earlier)
    steps = output.attempt(force=earlier is not None).steps
    found = Counter()
    if output.command == "pack":
        # It has few steps, and is quick.
        kills = max(kills, len(steps))

    for turn, step in enumerate(random_steps(steps, kills, f"{output.command} {earlier}")):
        output.restore(before)
        output.attempt("kill", step, force=earlier is not None)

        left = visible(tree(output.folder))
        for name, data in left.items():
            assert data in (before.get(name), wholes[1].get(name)), (step, name)
        assert_no_wrong_model(left, before, wholes[1])
        state = "old" if left == visible(before) else "new" if left == visible(wholes[1]) else "mix"
        found[steps[step - 1], state] += 1
        # The same again, or something else that has never heard of the killed run's files.
        version = 2 - turn % 2
        is_begun = (output.folder / ".m.unfinished").exists()
        if output.command == "pack" and earlier is not None and not is_begun:
            assert output.make(version, exit_code=2) == before, step
        else:
            assert output.make(version) == wholes[version], step

    print(f"{output.command}: {kills} kills among {len(steps)} steps left {dict(found)}")
    assert kills < 10 or "mix" in {state for _, state in found}


@pytest.mark.parametrize("times", [2, pytest.param(20, marks=pytest.mark.long)])
def test_a_fake_full_disk_changes_nothing(output, times):
    before = output.reset(0)
    steps = output.attempt(force=True).steps
    output.restore(before)

    for step in steps_needing_room(steps, times):
        failed = output.attempt("full", step, force=True)

        assert failed.exit_code == 2, (step, failed.output)
        assert "No space left on device" in failed.output
        assert tree(output.folder) == before, step


def test_a_real_full_disk_is_left_empty(output):
    script = '"$@"; echo "exit $?"; ls -A "$0"'
    command = [
        "sh",
        "-c",
        script,
        output.folder,
        sys.executable,
        "-m",
        "sdkgen",
        *output.arguments(0),
    ]

    said = run([*on_tmpfs(output.folder, "256k"), *command])

    assert "No space left on device" in said
    assert said.endswith("exit 2\n")
