"""Kotlin's compiler, with warnings as errors."""

from pathlib import Path

from tests.rigs.downloads import maven
from tests.rigs.native.programs import classpath, run_java


def compile_kotlin(source: Path, output: Path, *jars: Path) -> list[Path]:
    """Returns what the classes in `output` need to run."""
    kotlin = maven("org.jetbrains.kotlin:kotlin-compiler:2.3.21", dependencies=True)
    needed = [*jars, *(jar for jar in kotlin if "kotlin-stdlib" in jar.name)]
    compiler = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"
    options = ["-no-stdlib", "-no-reflect", "-Werror", "-cp", classpath(*needed), "-d", output]
    run_java(kotlin, compiler, *options, source, options=["-XX:TieredStopAtLevel=1"])
    return needed
