"""What `verify` expects of a picture file. tests/pictures compares it with the core."""

import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from sdkgen.harness.judging.picture_reference import level_size, reference_input
from sdkgen.schema.element_types import BY_NAME
from sdkgen.tasks.spec import PictureInput

BEHIND = [10, 20, 30]


def levels(picture, width, height, **settings):
    wanted = PictureInput("x", BY_NAME["uint8"], height, width, "nhwc", False, **settings)
    return reference_input(picture, wanted)


def reopened(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return Image.open(file)


def row(values, dtype=np.uint8):
    return Image.fromarray(np.array([values], dtype))


def with_palette():
    picture = row([0, 1])
    picture.putpalette([200, 100, 0, 1, 2, 3])
    return picture


FILES = {
    "palette": (lambda: reopened(with_palette(), transparency=1), [[200, 100, 0], BEHIND]),
    "grey and alpha": (lambda: reopened(row([[90, 255], [90, 0]])), [[90] * 3, BEHIND]),
    "one bit": (lambda: reopened(row([True, False], bool)), [[255] * 3, [0] * 3]),
    "16 bits": (lambda: reopened(row([0x4000, 0xFFFF], np.uint16)), [[64] * 3, [255] * 3]),
    "16 bits, one of them clear": (
        lambda: reopened(row([0x4000, 0x4001], np.uint16), transparency=0x4001),
        [[64] * 3, BEHIND],
    ),
    "CMYK": (
        lambda: reopened(Image.new("CMYK", (2, 1), (255, 0, 0, 0)), "TIFF"),
        [[0, 255, 255]] * 2,
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_of_file_becomes_opaque_rgb(kind):
    make, expected = FILES[kind]

    assert levels(make(), 2, 1, background=tuple(BEHIND)).tolist() == [expected]


@pytest.mark.parametrize(
    ("orientation", "expected"),
    [(0, [[1, 2]]), (2, [[2, 1]]), (6, [[1], [2]]), (8, [[2], [1]])],
)
def test_a_files_orientation_is_applied(orientation, expected):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    height, width = np.shape(expected)

    upright = levels(reopened(row([1, 2]), exif=exif), width, height, channels="grey")

    assert upright[..., 0].tolist() == expected


@pytest.mark.parametrize(
    ("width", "settings", "expected"),
    [
        (2, {"fit": "crop"}, [2, 3]),
        (8, {"fit": "letterbox", "fill": (9, 9, 9)}, [9, 1, 2, 3, 4, 5, 9, 9]),
        (8, {"fit": "letterbox", "anchor": "top-left"}, [1, 2, 3, 4, 5, 0, 0, 0]),
    ],
)
def test_an_odd_pixel_goes_to_the_end(width, settings, expected):
    assert levels(row([1, 2, 3, 4, 5]), width, 1, **settings)[0, :, 0].tolist() == expected


def test_mean_and_std_are_in_the_order_of_the_inputs_channels():
    scaling = {"scale": 0.5, "mean": (1.0, 2.0, 3.0), "std": (1.0, 0.5, 0.25)}
    wanted = PictureInput("x", BY_NAME["float32"], 1, 1, channels="bgr", **scaling)

    tensor = reference_input(row([[10, 20, 30]]), wanted)

    assert tensor.tolist() == [[[[14]], [[16]], [[8]]]]
    assert level_size(wanted) == 2
