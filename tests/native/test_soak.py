"""Many runs and loads, with failures among them, leave a process holding no more than before."""

from pathlib import Path

import pytest

from tests.native.vms import STEADY, java_soak
from tests.rigs.faults.soak import FULL, SHORT, soak
from tests.rigs.native.programs import objc_program, read_sources

HERE = Path(__file__).parent
SOAK = [HERE / "programs/Soak.java", *HERE.glob("java/*Support.java")]


@pytest.mark.parametrize(
    ("vm", "size"),
    [
        pytest.param("jvm", SHORT, id="short"),
        pytest.param("jvm", FULL, id="full", marks=pytest.mark.long),
        pytest.param("art", FULL, id="art", marks=pytest.mark.long),
    ],
)
def test_java_levels_off(playground, disk_path, vm, size):
    assert java_soak(vm, playground, SOAK, size, disk_path) == set()


@pytest.mark.long
@pytest.mark.parametrize("vm", STEADY)
def test_a_planted_leak_shows_in_every_count(playground, disk_path, vm):
    assert java_soak(vm, playground, SOAK, SHORT, disk_path, "-Dleak=true") >= {
        *("private_kib", "mappings", "descriptors", "threads"),
        *("native_handles", "global_references"),
    }


@pytest.mark.long
def test_objc_levels_off(playground, disk_path):
    sources = read_sources(HERE / "objc/Soak.mm", *HERE.glob("objc/*.h"))
    program = objc_program(sources, playground.sdk)
    env = {"LD_LIBRARY_PATH": str(playground.folder / "lib")}

    assert soak([program], FULL, disk_path, cwd=playground.folder, env=env) == set()
