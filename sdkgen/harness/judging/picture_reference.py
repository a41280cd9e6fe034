"""What a picture input should hold, worked out with Pillow and NumPy and without the core."""

import math
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from sdkgen.tasks.spec import PictureInput

MOST_LEVELS_APART = 1
"""How far the core may be from the reference, in levels out of 255, when both have the same pixels.
It usually gives the same levels. Another decoder, or premultiplied alpha, gives other pixels."""

_FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
}
_MOST_RESIZED_PIXELS = 50_000_000

Size = tuple[int, int]
"""A width and a height, in Pillow's order."""


def reference_input(picture: Image.Image, settings: PictureInput) -> np.ndarray[Any, Any]:
    """The input, in its own shape and type. `picture` is as it was opened, with its EXIF data."""
    mode = "L" if settings.channels == "grey" else "RGB"
    upright = _opaque(ImageOps.exif_transpose(picture), settings).convert(mode)
    canvas = Image.new("RGB", (settings.width, settings.height), settings.fill).convert(mode)
    size = _resized_size(upright.size, settings)
    left, top = _offset(size[0], canvas.width, settings), _offset(size[1], canvas.height, settings)
    if size[0] * size[1] <= _MOST_RESIZED_PIXELS:
        canvas.paste(_resized(upright, size, settings), (left, top))
    else:
        part = _visible_part(upright, size, (left, top), settings)
        canvas.paste(part, (max(left, 0), max(top, 0)))

    values = np.asarray(canvas).reshape(settings.height, settings.width, -1)
    if settings.channels == "bgr":
        values = values[..., ::-1]
    if settings.element.name != "uint8":
        count = values.shape[-1]
        values = (values * float(settings.scale) - settings.mean[:count]) / settings.std[:count]
    if settings.layout == "nchw":
        values = values.transpose(2, 0, 1)
    return np.array(
        values[None] if settings.has_batch else values, settings.element.dtype, order="C"
    )


def picture_point(point: Size, picture: Size, settings: PictureInput) -> tuple[float, ...]:
    """Where a point of the input lies in the upright picture."""
    sides = settings.width, settings.height
    axes = zip(point, picture, _resized_size(picture, settings), sides, strict=True)
    return tuple((at - _offset(new, side, settings)) * old / new for at, old, new, side in axes)


def level_size(settings: PictureInput) -> float:
    """The most that one level changes a value of the input."""
    if settings.element.name == "uint8":
        return 1.0
    return max(abs(settings.scale / std) for std in settings.std)


def _opaque(picture: Image.Image, settings: PictureInput) -> Image.Image:
    if picture.mode.startswith("I"):
        picture = _from_16_bits(picture)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    layer = (picture.convert("LA") if picture.mode == "La" else picture).convert("RGBA")
    opaque = Image.new("RGB", picture.size, settings.background)
    opaque.paste(layer, mask=layer)
    return opaque


def _from_16_bits(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, where a platform's decoder scales."""
    levels = np.asarray(picture)
    grey = Image.fromarray((levels.clip(0, 65535) >> 8).astype(np.uint8))
    if (clear := picture.info.get("transparency")) is not None:
        grey.putalpha(Image.fromarray(levels != clear))
    return grey


def _resized_size(picture: Size, settings: PictureInput) -> Size:
    width, height = picture
    if settings.fit == "stretch":
        return settings.width, settings.height
    if settings.fit == "letterbox":
        ratio = min(settings.width / width, settings.height / height)
        return max(1, round(width * ratio)), max(1, round(height * ratio))
    if settings.resize is None:
        return (
            max(settings.width, settings.height * width // height),
            max(settings.height, settings.width * height // width),
        )
    if isinstance(settings.resize, int):
        shorter = min(picture)
        return settings.resize * width // shorter, settings.resize * height // shorter
    return settings.resize[1], settings.resize[0]


def _offset(resized: int, side: int, settings: PictureInput) -> int:
    """Where the resized picture starts in the input. It is negative for a crop."""
    if settings.fit == "letterbox":
        return round((side - resized) / 2 - 0.1) if settings.anchor == "center" else 0
    return -((resized - side) // 2)


def _resized(
    picture: Image.Image,
    size: Size,
    settings: PictureInput,
    box: tuple[float, float, float, float] | None = None,
) -> Image.Image:
    """The width first. Some releases of Pillow would start with the height of a tall picture."""
    left, top, right, bottom = box or (0, 0, *picture.size)
    resample = _FILTERS[settings.filter]
    narrow = picture.resize((size[0], picture.height), resample, (left, 0, right, picture.height))
    return narrow.resize(size, resample, (0, top, size[0], bottom))


def _visible_part(
    picture: Image.Image, size: Size, offsets: Size, settings: PictureInput
) -> Image.Image:
    """For the crop of a very thin picture, which would take gigabytes if all of it were resized."""
    shown = min(size[0], settings.width), min(size[1], settings.height)
    steps = np.divide(picture.size, size)
    start = np.maximum(0, np.negative(offsets)) * steps
    end = start + shown * steps
    # Pillow holds a box in single precision, so its numbers have to be small.
    left, top = (max(0, math.floor(edge)) for edge in start - 2 * steps - 3)
    right, bottom = (math.ceil(edge) for edge in np.minimum(picture.size, end + 2 * steps + 3))
    near = picture.crop((left, top, right, bottom))
    end = np.minimum(end - (left, top), near.size)
    return _resized(near, shown, settings, (start[0] - left, start[1] - top, end[0], end[1]))
