"""Every tool that the project unpacks finds its shared libraries on a fresh machine too."""

from dataclasses import replace

import pytest

from sdkgen.harness.bindings.react_native.upstream import host_tools
from sdkgen.toolchain.conda import conda_environment
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import ort_libraries
from tests.rigs.android.art.home import art_home
from tests.rigs.debian import packages
from tests.rigs.debian.system import promised_libraries
from tests.rigs.native import runtimes
from tests.rigs.native.elf import elf_files, needed_libraries
from tests.rigs.native.react_native import app_tools

UNPACKED = [
    pytest.param(entry, id=name, marks=[pytest.mark.long] if entry.is_long else [])
    for name, entry in vars(packages).items()
    if isinstance(entry, packages.Unpacked)
]
OTHER_TOOLS = {
    "actionlint": lambda: conda_environment("actionlint", instead=""),
    "esbuild": lambda: host_tools() / "@esbuild",
    "hermesc": lambda: app_tools() / "hermes-compiler/hermesc/linux64-bin",
    "libdispatch": lambda: conda_environment("libdispatch 6.*", instead=""),
    "shellcheck": lambda: conda_environment("shellcheck", instead=""),
}


def names_in(folders):
    return {path.name for folder in folders for path in folder.glob("*") if path.exists()}


def missing(files, available):
    lacks = {path.name: sorted(set(needed_libraries(path)) - available) for path in files}
    return {name: libraries for name, libraries in lacks.items() if libraries}


def missing_in(entry):
    files = elf_files(entry.root)
    if entry.dependencies:
        return missing(files, names_in({path.parent for path in files}))
    entries = filter(None, (entry, entry.beside))
    available = names_in(e.root / folder for e in entries for folder in e.library_folders)
    if entry.arch == "amd64":
        available |= promised_libraries()
    return missing((path for path in files if path.name not in entry.unused), available)


@pytest.mark.parametrize("entry", UNPACKED)
def test_what_comes_from_debian_finds_its_libraries(entry):
    assert missing_in(entry) == {}


@pytest.mark.parametrize("name", OTHER_TOOLS)
def test_what_comes_from_conda_or_npm_finds_its_libraries(name):
    files = elf_files(OTHER_TOOLS[name]())

    assert files
    assert missing(files, promised_libraries() | names_in({path.parent for path in files})) == {}


def test_art_as_it_is_built_finds_its_libraries():
    files = elf_files(art_home())

    assert {"dalvikvm64", "libart.so.0", "libjavacore.so"} <= {path.name for path in files}
    assert missing(files, promised_libraries() | names_in([art_home() / "lib"])) == {}


@pytest.mark.parametrize("runtime", runtimes.SUPPORTED)
def test_onnx_runtime_finds_its_libraries(runtime):
    assert missing(ort_libraries(host_machine(), runtime).values(), promised_libraries()) == {}


def test_a_library_that_nothing_fetches_is_named():
    alone = replace(packages.ADB, beside=None)

    assert "libprotobuf.so.32" in missing_in(alone)["adb"]
