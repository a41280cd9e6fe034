"""Many runs and loads, with failures among them, leave a process holding no more than before."""

from pathlib import Path

import pytest

from sdkgen.toolchain.jdk import find_jdk
from tests.rigs.downloads import maven
from tests.rigs.faults.soak import FULL, SHORT, soak
from tests.rigs.native.programs import classpath, compile_java, objc_program, read_sources, sdk_jar

HERE = Path(__file__).parent
# All of the heap counts from the start, and the compiler is done early.
STEADY_VM = (
    "-Xms32m",
    "-Xmx32m",
    "-XX:+AlwaysPreTouch",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
)


def java_soak(playground, size, scratch, *options):
    jars = [sdk_jar(playground.sdk), *maven("junit:junit:4.13.2", dependencies=True)]
    sources = read_sources(HERE / "programs/Soak.java", HERE / "java/Support.java")
    java = [find_jdk().tool("java"), *STEADY_VM, "-Djava.library.path=lib", *options]
    program = [*java, "-cp", classpath(compile_java(sources, *jars), *jars), "sdkgen.tests.Soak"]
    return soak(program, size, scratch, cwd=playground.folder)


@pytest.mark.parametrize(
    "size", [pytest.param(SHORT, id="short"), pytest.param(FULL, id="full", marks=pytest.mark.long)]
)
def test_java_levels_off(playground, disk_path, size):
    assert java_soak(playground, size, disk_path) == set()


@pytest.mark.long
def test_a_planted_leak_shows_in_every_count(playground, disk_path):
    assert java_soak(playground, SHORT, disk_path, "-Dleak=true") >= {
        *("private_kib", "mappings", "descriptors", "threads"),
        *("native_handles", "global_references"),
    }


@pytest.mark.long
def test_objc_levels_off(playground, disk_path):
    sources = read_sources(HERE / "objc/Soak.mm", *HERE.glob("objc/*.h"))
    program = objc_program(sources, playground.sdk)
    env = {"LD_LIBRARY_PATH": str(playground.folder / "lib")}

    assert soak([program], FULL, disk_path, cwd=playground.folder, env=env) == set()
