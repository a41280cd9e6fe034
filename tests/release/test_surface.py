"""Everything that the release offered is still there. Anything may be added."""

import pytest

from tests.release.listing import RECORDED, list_surface

PARTS = "cli python reports templates java_android java_jvm objc typescript"
EXIT_CODES = {
    "--version": 0,
    "inspect net.onnx --no-config": 0,
    "inspect net.onnx --no-config --target ios --runtime 1.22.0": 0,
    "inspect new_opset.onnx --no-config": 1,
    "generate --config sample.toml --check": 1,
    "verify net.onnx --no-config --runs 0 --max-load 0": 1,
    "verify net.onnx --no-config --binding objc --source byte-array": 1,
    "generate --no-such-flag": 2,
    "generate absent.onnx --no-config --name Net --package a.b -o out": 2,
    "pack sample.toml -o out": 2,
}


@pytest.fixture(scope="module")
def surface(version, sdks):
    return list_surface(version, sdks)


@pytest.mark.parametrize("part", PARTS.split())
def test_nothing_was_removed(surface, part):
    released = set((RECORDED / f"{part}.txt").read_text().splitlines())

    assert len(released) > 30
    assert sorted(released - surface[part]) == []


@pytest.mark.parametrize(("command", "code"), EXIT_CODES.items())
def test_exit_codes(version, project, command, code):
    version.sdkgen(command, cwd=project, exit_code=code)


def test_a_missing_tool_exits_with_3(version, project):
    version.sdkgen("verify net.onnx", cwd=project, exit_code=3, SDKGEN_ORT_INCLUDE=str(project))
