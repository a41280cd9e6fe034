"""Sizes and strides that do not fit, cancelling, and a reader that fails."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sdkgen.errors import BadInputError
from sdkgen.tasks.pictures import describe_picture
from tests.rigs.pictures.pixels import FORMATS, YUV_FORMATS, Plane, noise, pixels_of
from tests.rigs.pictures.preparer import RefusedError, picture_input

INPUT = picture_input(8, 8)
RGBA = pixels_of(noise(5, 3), "RGBA", padding=4)
YUV = pixels_of(noise(5, 3), "601-full", pixel_stride=2)
ODD_NUMBERS = (-(2**63), -1, 0, 1, 2, 3, 5, 6, 90, 10**6, 2**31 - 1, 2**32 + 24, 2**62, 2**63 - 1)


def with_plane(pixels, index, **changes):
    planes = list(pixels.planes)
    planes[index] = replace(planes[index], **changes)
    return replace(pixels, planes=tuple(planes))


MISTAKES = {
    "The picture is 0 by 3 pixels": replace(RGBA, width=0),
    "The picture is 5 by -3 pixels": replace(RGBA, height=-3),
    "must each be from 1 to 1000000": replace(RGBA, width=1_000_001),
    "The original picture is 10 by 0": replace(RGBA, original_width=10),
    "There is no pixel format 11": replace(RGBA, format=len(FORMATS)),
    "EXIF orientation is 9": replace(RGBA, orientation=9),
    "rotation is 45 degrees": replace(RGBA, rotation=45),
    "is 5 bytes, but a row takes 20. Give the stride in bytes": with_plane(RGBA, 0, row_stride=5),
    "row stride of the picture is -24": with_plane(RGBA, 0, row_stride=-24),
    "has 68 bytes, too few for 4 rows of 20 bytes": replace(RGBA, height=4),
    "has 0 bytes": with_plane(RGBA, 0, content=b""),
    "with a row stride of 9223372036854775807": with_plane(RGBA, 0, row_stride=2**63 - 1),
    "Y plane is 2. It must be 1": with_plane(YUV, 0, pixel_stride=2),
    "U plane is 0. Give 1 if U and V are apart": with_plane(YUV, 1, pixel_stride=0),
    "V plane is 5 bytes, but a row takes 7": with_plane(YUV, 2, pixel_stride=3),
    "must be given as three planes": replace(YUV, by_rows=True),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(preparer, message):
    with pytest.raises(RefusedError, match=f"INVALID_ARGUMENT: .*{message}"):
        preparer.prepare(MISTAKES[message], INPUT)


@pytest.mark.parametrize("format", FORMATS)
def test_a_buffer_may_end_with_its_last_pixel_and_no_sooner(preparer, format):
    pixels = pixels_of(noise(19, 7), format, padding=3, pixel_stride=2)
    preparer.prepare(pixels, INPUT)

    for index, plane in enumerate(pixels.planes):
        name = f"'s {'YUV'[index]} plane" if format in YUV_FORMATS else ""
        with pytest.raises(RefusedError, match=f"the picture{name} has {len(plane.content) - 1} "):
            preparer.prepare(with_plane(pixels, index, content=plane.content[:-1]), INPUT)


@st.composite
def disturbed_pixels(draw):
    pixels = pixels_of(noise(6, 5), draw(st.sampled_from(FORMATS)), padding=2, pixel_stride=2)
    numbers = st.sampled_from(ODD_NUMBERS)
    for _ in range(draw(st.integers(1, 2))):
        name = draw(
            st.sampled_from(
                ["width", "height", "rotation", "original", "format", "row_stride", "pixel_stride"]
            )
        )
        if name == "original":
            pixels = replace(pixels, original_width=draw(numbers), original_height=draw(numbers))
        elif name == "format":
            pixels = replace(pixels, format=draw(st.integers(0, len(FORMATS))))
        elif hasattr(pixels, name):
            pixels = replace(pixels, **{name: draw(numbers)})
        else:
            index = draw(st.integers(0, len(pixels.planes) - 1))
            pixels = with_plane(pixels, index, **{name: draw(numbers)})
    return pixels


@settings(max_examples=500)
@given(
    pixels=disturbed_pixels(),
    fit=st.sampled_from(["stretch", "crop", "letterbox"]),
    filter=st.sampled_from(["nearest", "bilinear", "bicubic"]),
)
def test_any_numbers_give_a_tensor_or_an_error(preparer, pixels, fit, filter):
    try:
        outcome = preparer.prepare(pixels, replace(INPUT, fit=fit, filter=filter)).tensor.shape
    except RefusedError as error:
        outcome = str(error).split(":")[0]

    assert outcome in ((1, 3, 8, 8), "INVALID_ARGUMENT")


def test_a_single_row_may_have_any_stride(preparer):
    pixels = replace(RGBA, width=1, height=1, planes=(Plane(b"\7\7\7\xff", 2**63 - 1),))

    assert set(preparer.prepare(pixels, INPUT).tensor.flat) == {7}


@pytest.mark.parametrize(("element", "scale"), [("float16", 257.0), ("float32", 1e40)])
def test_values_that_the_input_cannot_hold_are_refused_at_generation(element, scale):
    describe_picture(picture_input(8, 8, element, scale=256.0))

    with pytest.raises(BadInputError, match=f"images.pixels: .* which {element} cannot hold"):
        describe_picture(picture_input(8, 8, element, scale=scale))


def test_cancelling_beforehand_reads_nothing(preparer):
    with pytest.raises(RefusedError, match="CANCELLED") as raised:
        preparer.prepare(replace(RGBA, by_rows=True), INPUT, mishap="cancelled")

    assert raised.value.bands == []


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize(
    ("mishap", "error"),
    [("cancelled-by-reader", "CANCELLED"), ("reader-fails", "NOT_A_PICTURE: The reader failed")],
)
def test_a_mishap_half_way_stops_the_reading(preparer, mishap, error, rotation):
    pixels = pixels_of(noise(1024, 600), "RGBA", by_rows=True, rotation=rotation)

    with pytest.raises(RefusedError, match=error) as raised:
        # All rows make one, so no row of the input is finished before the last is read.
        preparer.prepare(pixels, picture_input(1, 1), mishap=mishap)

    assert raised.value.bands == [(0, 256)]
