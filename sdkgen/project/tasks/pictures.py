"""Decides how a picture becomes one of a model's inputs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from sdkgen.codegen.members import members_of
from sdkgen.errors import BadInputError
from sdkgen.project.tasks.ports import Ports, Tensor
from sdkgen.project.tasks.settings import LONGEST_SIDE, PictureSettings
from sdkgen.tasks.spec import Colour, Layout, PictureInput

_T = TypeVar("_T")
_CHANNEL_COUNTS = (1, 3)
_ONLY_FOR = {"resize": "crop", "anchor": "letterbox", "fill": "letterbox"}


def plan_picture(name: str, settings: PictureSettings, ports: Ports) -> PictureInput:
    key = f"images.{name}"
    tensor = ports.input(name, key, ("float32", "float16", "uint8"))
    if name not in (member.pattern for member in members_of(ports.spec.inputs, "input")):
        raise BadInputError(f"{key}: It is one of several numbered inputs, which take no pictures.")
    _refuse_stray_keys(key, settings, tensor)
    shape = (None,) * 4 if tensor.shape is None else tensor.shape
    if len(shape) not in (3, 4) or (len(shape) == 4 and shape[0] not in (None, 1)):
        raise BadInputError(
            f"{key} is {tensor}. A picture needs a height, a width and channels, "
            "and a batch size of 1 if there is one."
        )
    layout = settings.layout or _layout_of(key, tensor, shape[-3:])
    count, *sides = shape[-3:] if layout == "nchw" else (shape[-1], *shape[-3:-1])
    channels = settings.channels or ("grey" if count == 1 else "rgb")
    wanted = 1 if channels == "grey" else 3
    if count not in (None, wanted):
        raise BadInputError(
            f"{key} is {tensor}. As {layout} it has {count} channels, and {channels} has "
            f"{wanted}. Correct its layout or channels."
        )
    height, width = _size_of(key, tensor, settings, sides)
    picture = PictureInput(
        name,
        tensor.element,
        height,
        width,
        layout=layout,
        has_batch=len(shape) == 4,
        channels=channels,
        fit=settings.fit,
        resize=_resize_of(key, settings.resize, height, width),
        anchor=settings.anchor,
        fill=_colour(f"{key}.fill", settings.fill),
        background=_colour(f"{key}.background", settings.background),
        filter=settings.filter,
        scale=settings.scale,
        mean=_for_each(f"{key}.mean", settings.mean, wanted),
        std=_for_each(f"{key}.std", settings.std, wanted),
    )
    return replace(picture, scale=1.0) if tensor.element.name == "uint8" else picture


def _refuse_stray_keys(key: str, settings: PictureSettings, tensor: Tensor) -> None:
    given = settings.model_fields_set
    for word, fit in _ONLY_FOR.items():
        if word in given and settings.fit != fit:
            raise BadInputError(f'{key}.{word} needs fit = "{fit}". Set that, or remove it.')
    if tensor.element.name == "uint8" and (scaling := given & {"scale", "mean", "std"}):
        raise BadInputError(
            f"{key} is uint8, and gets the levels from 0 to 255 as they are. "
            f"Remove its {min(scaling)}."
        )
    if "scale" not in given and max(settings.mean) > 1:
        raise BadInputError(
            f"{key}.mean is above 1, and levels are scaled to at most 1 before it is taken off. "
            "If it counts levels from 0 to 255, set scale = 1."
        )


def _layout_of(key: str, tensor: Tensor, sizes: Sequence[int | None]) -> Layout:
    is_first, is_last = sizes[0] in _CHANNEL_COUNTS, sizes[-1] in _CHANNEL_COUNTS
    if is_first == is_last:
        raise BadInputError(
            f"{key} is {tensor}, and that does not show where its 1 or 3 channels are. "
            'Set its layout to "nchw" or "nhwc".'
        )
    return "nchw" if is_first else "nhwc"


def _size_of(
    key: str, tensor: Tensor, settings: PictureSettings, sides: Sequence[int | None]
) -> tuple[int, int]:
    height, width = (settings.size[0], settings.size[-1]) if settings.size else sides
    if not height or not width:
        raise BadInputError(f"{key} is {tensor}. Set its size, as in size = [224, 224].")
    if sides[0] not in (None, height) or sides[1] not in (None, width):
        raise BadInputError(
            f"{key} is {tensor}, and its size is set to [{height}, {width}]. "
            "Give the model's height and width, or leave the size out."
        )
    if max(height, width) > LONGEST_SIDE:
        raise BadInputError(f"{key} is {tensor}. A side may have at most {LONGEST_SIDE} pixels.")
    return height, width


def _resize_of(
    key: str, resize: Sequence[int] | None, height: int, width: int
) -> int | tuple[int, int] | None:
    if resize is None:
        return None
    if resize[0] < height or resize[-1] < width:
        raise BadInputError(
            f"{key}.resize is smaller than the crop of [{height}, {width}]. "
            'Raise it, or use fit = "letterbox".'
        )
    return resize[0] if len(resize) == 1 else (resize[0], resize[1])


def _for_each(key: str, values: Sequence[_T], channels: int) -> tuple[_T, ...]:
    if len(values) not in (1, channels):
        raise BadInputError(
            f"{key} has {len(values)} numbers. Give one, or one for each of {channels} channels."
        )
    return tuple(values) * (channels // len(values))


def _colour(key: str, levels: Sequence[int]) -> Colour:
    red, green, blue = _for_each(key, levels, 3)
    return red, green, blue
