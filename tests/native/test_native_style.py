import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.codegen.features import FEATURES
from sdkgen.resources import ROOT
from sdkgen.toolchain.compiler import system_includes
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.onnx_runtime import ort_headers
from sdkgen.toolchain.sources import with_includes, write_sources
from tests.rigs.native.core import core_sources
from tests.rigs.native.programs import run

TOOLS = Path(sys.executable).parent


def tracked(*patterns):
    return run(
        ["git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns], cwd=ROOT
    ).splitlines()


def test_clang_format_has_nothing_to_change():
    files = tracked("*.h", "*.cpp", "*.m", "*.mm")

    assert len(files) > 80
    assert run([TOOLS / "clang-format", "--dry-run", "--Werror", *files], cwd=ROOT) == ""


def test_clang_format_has_nothing_to_change_in_the_cores_generated_headers(tmp_path):
    headers = sorted(write_sources(tmp_path, core_sources(FEATURES)).glob("core/tables/*.h"))
    style = f"--style=file:{ROOT / '.clang-format'}"

    assert headers
    assert run([TOOLS / "clang-format", style, "--dry-run", "--Werror", *headers]) == ""


def test_clang_tidy_finds_nothing(tmp_path):
    own = tracked("android/jni", ".clang-tidy")
    sources = core_sources(FEATURES) | {path: (ROOT / path).read_text() for path in own}
    write_sources(tmp_path, sources)
    flags = ["-std=c++17", "-I.", *system_includes([ort_headers(), *find_jdk().include_folders])]
    settings = [version("clang-tidy"), (ROOT / ".clang-tidy").read_text()]

    def findings(unit):
        """A clean file is not looked at again until it or a header of it changes."""
        key = digest(*settings, *(sources[path] for path in with_includes(unit, sources)))
        command = [TOOLS / "clang-tidy", "--quiet", unit, "--", *flags]
        try:
            cached_folder(f"tidy/{key}", lambda _: run(command, cwd=tmp_path))
        except AssertionError as failure:
            return str(failure)
        return ""

    units = [path for path in sources if path.endswith(".cpp")]
    with ThreadPoolExecutor(2) as pool:
        found = "".join(pool.map(findings, units))

    assert len(units) > 20
    assert not found, found
