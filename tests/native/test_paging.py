"""The threads that discard and fetch pages beside ONNX Runtime's work, without the race."""

from pathlib import Path

import pytest

from sdkgen.sizes import KIB, MIB
from tests.rigs.native.core import build_on_core
from tests.rigs.native.programs import run


@pytest.fixture(scope="module")
def paging():
    program = build_on_core(Path(__file__).with_name("programs") / "paging.cpp")

    def seen(*arguments):
        lines = map(str.split, run([program, *arguments]).splitlines())
        return {name: int(number) for name, number in lines}

    return seen


@pytest.fixture
def weights(disk_path):
    (disk_path / "weights").write_bytes(bytes(17 * MIB))
    return disk_path / "weights"


def test_only_a_window_that_follows_the_writer_of_a_large_weight_has_large_pages(paging):
    assert paging("discard") == {"followed": 16, "large": 8 * MIB, "head": 256 * KIB}


def test_fetching_takes_the_weights_that_runs_read_and_a_little_memory_ahead(paging, weights):
    seen = paging("fetch", weights)

    assert (seen["weight"] // MIB, seen["table"], seen["intact"]) == (8, 0, MIB)
    assert (seen["fetched"] // MIB, seen["trimmed"] // MIB) == (12, 8)


def test_without_an_arena_no_memory_is_fetched_ahead(paging, weights):
    assert paging("fetch-without-arena", weights)["fetched"] // MIB == 1
