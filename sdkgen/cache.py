"""The user's cache of downloaded tools and finished builds."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from sdkgen.errors import MissingToolError


def cache_root() -> Path:
    return Path(os.environ.get("SDKGEN_CACHE") or user_cache_path("sdkgen")).absolute()


def digest(*parts: str | bytes) -> str:
    """A short name for a cache entry that depends on all of `parts`."""
    state = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogateescape")
        state.update(len(data).to_bytes(8, "little") + data)
    return state.hexdigest()[:20]


def is_cached(name: str) -> bool:
    folder = cache_root() / name
    return _marker(folder).exists() and folder.is_dir()


def cached_folder(name: str, fill: Callable[[Path], object]) -> Path:
    """The folder `name` in the cache, which `fill` fills once across processes.

    It is filled where it stays, because conda environments record their own path. A marker
    beside it says that it is whole.
    """
    folder = cache_root() / name
    if is_cached(name):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not is_cached(name):
                _marker(folder).unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                _marker(folder).touch()
    except OSError as error:
        raise MissingToolError(
            f"Cannot fill the cache folder {folder}: {error}. "
            "Set SDKGEN_CACHE to a writable folder with free space."
        ) from error
    return folder


def _marker(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.done")
