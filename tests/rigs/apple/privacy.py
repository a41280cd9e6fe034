"""Apple's required-reason APIs, and which of them a manifest declares or an object uses."""

import plistlib
from collections.abc import Iterable
from pathlib import Path

_PREFIX = "NSPrivacyAccessedAPICategory"
# For each category: its approved reasons, C symbols, and Objective-C selectors.
_CATEGORIES = {
    "FileTimestamp": (
        "DDA9.1 C617.1 3B52.1 0A2A.1",
        """stat fstat fstatat lstat getattrlist getattrlistbulk fgetattrlist getattrlistat
        NSFileCreationDate NSFileModificationDate NSURLContentModificationDateKey
        NSURLCreationDateKey""",
        "fileModificationDate",
    ),
    "SystemBootTime": ("35F9.1 8FFB.1 3D61.1", "mach_absolute_time", "systemUptime"),
    "DiskSpace": (
        "85F4.1 E174.1 7D9E.1 B728.1",
        """statfs statvfs fstatfs fstatvfs getattrlist fgetattrlist getattrlistat
        NSFileSystemFreeSize NSFileSystemSize NSURLVolumeAvailableCapacityKey
        NSURLVolumeAvailableCapacityForImportantUsageKey NSURLVolumeTotalCapacityKey
        NSURLVolumeAvailableCapacityForOpportunisticUsageKey""",
        "",
    ),
    "ActiveKeyboards": ("3EC4.1 54BD.1", "", "activeInputModes"),
    "UserDefaults": ("CA92.1 1C8F.1 C56D.1 AC6B.1", "OBJC_CLASS_$_NSUserDefaults", ""),
}


def declared_reasons(manifest: str) -> set[str]:
    """The categories, each of which must have approved reasons alone."""
    declared = set()
    for entry in plistlib.loads(manifest.encode())["NSPrivacyAccessedAPITypes"]:
        category = entry["NSPrivacyAccessedAPIType"].removeprefix(_PREFIX)
        approved = set(_CATEGORIES[category][0].split())
        assert set() < set(entry["NSPrivacyAccessedAPITypeReasons"]) <= approved, entry
        declared.add(category)
    return declared


def required_reasons(objects: Iterable[Path]) -> set[str]:
    """The categories that Mach-O objects use. Symbols and selectors both end in a zero byte."""
    names = {name for path in objects for name in path.read_bytes().split(b"\0")}
    return {
        category
        for category, (_, symbols, selectors) in _CATEGORIES.items()
        for api in (*(f"_{symbol}" for symbol in symbols.split()), *selectors.split())
        # A linker's string table may store a name as the tail of a longer one.
        if any(name.endswith(api.encode()) for name in names)
    }
