"""Opens the site that a device's name stands for."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sdkgen.cache import cache_root
from sdkgen.cases import HOST, is_ios
from sdkgen.devices import Workspace, connect
from sdkgen.errors import MissingToolError
from sdkgen.harness.sites.adb_device import DeviceSite
from sdkgen.harness.sites.android_shell import AndroidSite
from sdkgen.harness.sites.base import Site
from sdkgen.harness.sites.host import HostSite
from sdkgen.harness.sites.xcode import XcodeSite


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Inside the cache, because /tmp may be memory, where mapped weights would count as private."""
    try:
        (cache_root() / "runs").mkdir(parents=True, exist_ok=True)
        # It is also removed at exit, when Ctrl-C has abandoned the thread that made it.
        folder = tempfile.TemporaryDirectory(dir=cache_root() / "runs", ignore_cleanup_errors=True)
    except OSError as error:
        raise MissingToolError(
            f"Cannot write to {cache_root()}: {error.strerror}. Set SDKGEN_CACHE to another folder."
        ) from None
    with folder:
        yield Path(folder.name)


@contextmanager
def open_site(device: str) -> Iterator[Site]:
    with scratch_folder() as scratch:
        if device == HOST:
            yield HostSite(scratch)
        elif is_ios(device):
            site = XcodeSite(device, scratch)
            with site.exclusive():
                yield site
        else:
            with connect(device) as connected, Workspace(connected) as workspace:
                info = connected.info()
                yield (AndroidSite if info.is_android else DeviceSite)(workspace, info, scratch)
