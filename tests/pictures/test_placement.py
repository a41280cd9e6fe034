"""Mapping a point of the input back to the upright picture."""

import itertools

import numpy as np
import pytest
from PIL import Image

from tests.rigs.pictures.pixels import picture_of, pixels_of
from tests.rigs.pictures.preparer import RefusedError, picture_input

FITS = [
    {"fit": "stretch"},
    {"fit": "crop"},
    {"fit": "crop", "resize": 75},
    {"fit": "crop", "resize": (61, 90)},
    {"fit": "letterbox"},
    {"fit": "letterbox", "anchor": "top-left"},
]


def spot_in(levels):
    """The x and y of the centre of brightness."""
    rows, columns = np.indices(levels.shape) + 0.5
    return np.array([np.average(columns, weights=levels), np.average(rows, weights=levels)])


@pytest.mark.parametrize("fit", FITS, ids=str)
def test_a_spot_in_the_input_maps_to_the_spot_in_the_picture(preparer, fit):
    stored = Image.new("L", (301, 200))
    stored.paste(255, (110, 65, 135, 90))
    wanted = picture_input(64, 48, channels="grey", **fit)
    for orientation, rotation in itertools.product(range(1, 9), (0, 90)):
        pixels = pixels_of(stored, "L", orientation=orientation, rotation=rotation)

        prepared = preparer.prepare(pixels, wanted)

        upright = picture_of(pixels)
        found = prepared.corner + spot_in(prepared.tensor[0, 0]) * prepared.pixel_size
        assert prepared.picture_size == upright.size
        assert found == pytest.approx(spot_in(np.asarray(upright)), abs=0.1)


def test_a_picture_that_its_decoder_shrank_is_placed_by_the_size_in_its_file(preparer):
    white = Image.new("L", (101, 50), 255)
    pixels = pixels_of(white, "L", orientation=6, original_width=800, original_height=400)

    prepared = preparer.prepare(pixels, picture_input(200, 200, channels="grey", fit="letterbox"))

    assert prepared.picture_size == (400, 800)
    assert (prepared.corner.tolist(), prepared.pixel_size.tolist()) == ([-200, 0], [4, 4])
    assert prepared.tensor[0, 0].tolist() == [[0] * 50 + [255] * 100 + [0] * 50] * 200


@pytest.mark.parametrize(
    ("width", "height", "divisor"),
    [
        (4032, 3024, 1),
        (4096, 4096, 1),
        (4097, 4096, 2),
        (8160, 6120, 2),
        (16320, 12240, 4),
        (2**28, 1, 1),
        (2**26, 3, 2),
        (16384, 16384, 4),
        (0, 0, 1),
        (-9000, -9000, 1),
    ],
)
def test_a_decoder_shrinks_only_what_is_over_16_megapixels(preparer, width, height, divisor):
    assert preparer.decoding_divisor(width, height) == divisor


@pytest.mark.parametrize("size", [(16385, 16384), (2**31 - 1, 2**31 - 1)])
def test_a_picture_of_over_268_megapixels_is_not_decoded(preparer, size):
    with pytest.raises(RefusedError, match="at most 268 megapixels"):
        preparer.decoding_divisor(*size)
