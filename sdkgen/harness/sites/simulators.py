"""Chooses an iOS simulator from what simctl lists."""

import json
import re
from dataclasses import dataclass

from sdkgen.errors import DeviceError

_OLDEST_IOS = (15, 1)
_RUNTIME = re.compile(r"SimRuntime\.iOS-(\d+)-(\d+)")


@dataclass(frozen=True)
class Simulator:
    udid: str
    name: str
    ios: tuple[int, int]
    is_booted: bool


def choose_simulator(listing: str, sdk_version: str) -> Simulator:
    """A booted iPhone, else the newest. The arguments are xcrun's output, warnings and all."""
    found = re.search(r"^(\d+)\.(\d+)", sdk_version, re.MULTILINE)
    sdk = (int(found[1]), int(found[2])) if found else None

    def rank(phone: Simulator) -> tuple[object, ...]:
        # All of a Mac's Xcodes share their simulators, so some may be too new for this one.
        suits_xcode = sdk is None or phone.ios <= sdk
        closeness = phone.ios if suits_xcode else tuple(-part for part in phone.ios)
        number = re.match(r"iPhone (\d+)", phone.name)
        return phone.is_booted, suits_xcode, closeness, int(number[1]) if number else 0

    phones = [phone for phone in _iphones(listing) if phone.ios >= _OLDEST_IOS]
    if not phones:
        raise DeviceError(
            "This Mac has no iPhone simulator with iOS 15.1 or later. "
            "Install one: xcodebuild -downloadPlatform iOS"
        )
    return max(phones, key=rank)


def _iphones(listing: str) -> list[Simulator]:
    try:
        document, _ = json.JSONDecoder().raw_decode(listing, listing.index("{\n"))
        return [
            Simulator(
                device["udid"],
                device["name"],
                (int(version[1]), int(version[2])),
                device["state"] == "Booted",
            )
            for runtime, devices in document["devices"].items()
            if (version := _RUNTIME.search(runtime))
            for device in devices
            if ".iPhone" in device.get("deviceTypeIdentifier", "")
        ]
    except (ValueError, KeyError):
        raise DeviceError(f"Cannot list the simulators: {listing.strip()[-300:]}") from None
