"""Builds what Debian's libart lacks: the launcher, and the class library's native methods."""

import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.console import notice
from sdkgen.toolchain.process import run_tool
from tests.rigs.android.art.upstream import STAND_INS, recipe_key, source_tree
from tests.rigs.debian.packages import ART

# The code is Android's, and was written for an older compiler and other standard headers.
_ANY = "-fPIC -O1 -w -DNDEBUG"
_LANGUAGES = {
    "c": "clang-19 -std=gnu99 -fcommon -Wno-error=implicit-function-declaration "
    "-Wno-error=int-conversion -Wno-error=incompatible-pointer-types",
    "c++": "clang++-19 -std=gnu++17 -Wno-invalid-partial-specialization -include atomic "
    "-include cstring -include limits -include math.h -include memory -include signal.h",
}
_LIBCORE = "-D_GNU_SOURCE -D_LARGEFILE64_SOURCE -DLINUX -DU_USING_ICU_NAMESPACE=0"
_ART_FOLDERS = ("runtime", "libartbase", "libdexfile", "libartpalette/include", "cmdline")


def native_code() -> Path:
    """A folder with dalvikvm64 and three libraries."""
    key = digest(recipe_key(Path(__file__), *sorted(STAND_INS.glob("*.h"))), ART.root.name)
    return cached_folder(f"art/native-{key}", _build)


def _build(folder: Path) -> None:
    art, libcore = source_tree("art"), source_tree("libcore")
    notice("Building ART's launcher and native methods")
    with tempfile.TemporaryDirectory(dir=folder) as temporary:
        work = Path(temporary)
        for_art, for_libcore = _art_flags(art), _libcore_flags(libcore, work)
        javacore = [*_listed(libcore / "luni"), *libcore.glob("dalvik/src/main/native/*.cpp")]
        # Each is linked against those before it.
        for name, sources, flags, libraries in (
            ("dalvikvm64", [art / "dalvikvm/dalvikvm.cc"], for_art, "sigchain"),
            ("libopenjdkjvm.so", [art / "openjdkjvm/OpenjdkJvm.cc"], for_art, "art"),
            (
                "libjavacore.so",
                javacore,
                for_libcore,
                "crypto :libexpat.so.1 icuuc icui18n :libz.so.1 ziparchive",
            ),
            (
                "libopenjdk.so",
                _listed(libcore / "ojluni"),
                for_libcore,
                "javacore openjdkjvm crypto icuuc :libz.so.1",
            ),
        ):
            _link(folder / name, _compile(sources, flags, work / name), libraries.split())


def _listed(module: Path) -> list[Path]:
    folder = module / "src/main/native"
    names = re.findall(r'"(\w+\.c(?:pp)?)"', (folder / "Android.bp").read_text())
    return [folder / name for name in dict.fromkeys(names)]


def _art_flags(art: Path) -> list[str]:
    """The macros must be those of Debian's libart, because they decide how its classes look."""
    makefile = (art / "debian/libart.mk").read_text()
    macros = re.findall(r"-D(?:ART|IMT|USE)_\w+(?:=[-\w]+)?", makefile)
    folders = (f"-I{art / folder}" for folder in _ART_FOLDERS)
    return ["-fno-rtti", *(macro for macro in macros if "CODEGEN" not in macro), *folders]


def _libcore_flags(libcore: Path, work: Path) -> list[str]:
    # Debian has no fdlibm, so StrictMath gets glibc's functions of the same names.
    strict_math = (libcore / "ojluni/src/main/native/StrictMath.c").read_text()
    functions = sorted(set(re.findall(r"ieee_(\w+)", strict_math)))
    (work / "external/fdlibm").mkdir(parents=True)
    (work / "external/fdlibm/fdlibm.h").write_text(
        "#include <math.h>\n" + "".join(f"#define ieee_{name} {name}\n" for name in functions)
    )
    # StrictMath.c includes ../../external/fdlibm/fdlibm.h.
    folders = (work / "external/fdlibm", STAND_INS, libcore / "luni/src/main/native")
    return [*_LIBCORE.split(), *(f"-I{folder}" for folder in (*folders, libcore / "luni"))]


def _compile(sources: Sequence[Path], flags: Sequence[str], folder: Path) -> list[Path]:
    folder.mkdir()
    headers = [f"-I{ART.root}/usr/include/{part}" for part in ("android", "android/nativehelper")]
    headers.append(f"-I{ART.root}/usr/include")

    def compile_one(source: Path) -> Path:
        compiler = _LANGUAGES["c" if source.suffix == ".c" else "c++"].split()
        if source.suffix == ".cpp":
            compiler += ["-include", "unicode/udata.h"]
        output = folder / f"{source.name}.o"
        run_tool([*compiler, *_ANY.split(), *headers, *flags, "-c", source, "-o", output])
        return output

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, sources))


def _link(output: Path, objects: Sequence[Path], libraries: Sequence[str]) -> None:
    folders = [output.parent, *(ART.root / folder for folder in ART.library_folders)]
    run_tool(
        [
            *("clang++-19", *objects, "-o", output),
            # The launcher calls nothing in libsigchain, which must be loaded before the C library.
            "-shared" if output.suffix == ".so" else "-Wl,--no-as-needed",
            *(f"-L{folder}" for folder in folders),
            f"-Wl,-rpath-link,{ART.library_path(ART.root)}",
            *(f"-l{name}" for name in (*libraries, "base", "log", "nativehelper")),
        ]
    )
