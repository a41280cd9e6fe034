"""Puts ART together in one folder, which needs nothing else from the cache and can be moved."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.toolchain.process import run_tool
from tests.rigs.android.art.class_library import class_library
from tests.rigs.android.art.native_code import native_code
from tests.rigs.android.art.upstream import platform_files, recipe_key
from tests.rigs.debian.packages import ART

_LAUNCHER = Path(__file__).with_name("dalvikvm")


@cache
def art_home() -> Path:
    """Its bin/dalvikvm starts ART. The first call needs the network and a few minutes."""
    with ThreadPoolExecutor() as pool:
        classes, native = pool.map(lambda build: build(), (class_library, native_code))

    def fill(home: Path) -> None:
        for folder in ("bin", "data", "framework", "lib"):
            (home / folder).mkdir()
        shutil.copy(_LAUNCHER, home / "bin")
        shutil.copy(classes, home / "framework")
        for path in native.iterdir():
            shutil.copy(path, home / ("lib" if path.suffix == ".so" else "bin"))
        _copy_debian_libraries(home / "lib")
        _add_locales_and_time_zones(home)

    key = digest(str(classes), str(native), recipe_key(Path(__file__), _LAUNCHER))
    return cached_folder(f"art/home-{key}", fill)


def _copy_debian_libraries(target: Path) -> None:
    folders = (ART.root / folder for folder in ART.library_folders)
    # The links of packages that only lend their headers lead nowhere.
    for path in (path for folder in folders for path in folder.glob("*.so*") if path.exists()):
        is_alias = path.is_symlink() and path.resolve().parent == path.parent.resolve()
        shutil.copy(path, target, follow_symlinks=not is_alias)


def _add_locales_and_time_zones(home: Path) -> None:
    [(_, zones)] = platform_files("usr/share/zoneinfo/tzdata")
    for folder in ("etc/tz", "usr/share/zoneinfo"):
        (home / folder).mkdir(parents=True)
        (home / folder / "tzdata").write_bytes(zones)
    # Android reads ICU's data from a file, and Debian has it as a library's only constant.
    (home / "etc/icu").mkdir()
    files = (home / "lib/libicudata.so.67", home / "etc/icu/icudt67l.dat")
    run_tool(["objcopy", "--output-target=binary", "--only-section=.rodata", *files])
