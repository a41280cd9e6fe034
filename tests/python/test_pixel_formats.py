"""Each binding lists the pixel formats by hand."""

import re

import pytest

from sdkgen.resources import ROOT


def pixel_formats(path, listing, member):
    """The members of each listing in the file, in one spelling."""
    listings = "".join(re.findall(listing, (ROOT / path).read_text(), re.DOTALL))
    return [name.replace("_", "").lower() for name in re.findall(member, listings, re.MULTILINE)]


@pytest.mark.parametrize(
    ("path", "listing", "member"),
    [
        (
            "android/java/common/image/PixelFormat.java",
            r"enum PixelFormat {(.*?;)",
            r"^  (\w+)[,;]",
        ),
        ("ios/image/include/SdkgenPicture.h", r"PixelFormat\) {(.*?)}", r"SdkgenPixelFormat(\w+),"),
        ("react_native/src/image/pixels.ts", r"_FORMATS = \[(.*?)\]", r"'(\w+)'"),
    ],
    ids=["java", "objc", "typescript"],
)
def test_pixel_formats_are_in_the_order_of_the_core(path, listing, member):
    """A format crosses between languages as its position."""
    core = pixel_formats("core/image/picture.h", r"enum class PixelFormat (.*?)}", r"^  k(\w+),")

    assert len(core) > 10
    assert pixel_formats(path, listing, member) == core
