"""Turns a preprocessor_config.json into the settings of a picture input."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sdkgen.errors import BadInputError
from sdkgen.project.proposals.folder import Surroundings

FILE_NAME = "preprocessor_config.json"

_TABLE = tomllib.loads(Path(__file__).with_name("processors.toml").read_text(encoding="utf-8"))
_CLASS_SUFFIX = re.compile(r"(ImageProcessor(Fast|Pil)?|FeatureExtractor)$")
# By Pillow's numbers.
_FILTERS = {0: "nearest", 2: "bilinear", 3: "bicubic"}
# These change nothing about the picture, or what the SDK always does.
_HARMLESS_STEPS = ("do_convert_rgb", "do_reduce_labels")
# From this size on, ConvNext's processor stretches the picture and does not crop it.
_CONVNEXT_STRETCHES_FROM = 384


def picture_settings(files: Surroundings) -> dict[str, Any]:
    if files.find(FILE_NAME) is None:
        raise BadInputError(
            f"There is no {FILE_NAME} beside the model. Copy it from the model's repository, if "
            "that has one: optimum leaves it out unless Pillow is installed."
        )
    given = files.table(FILE_NAME)
    name = _processor_name(given, files.table("config.json").get("model_type"))
    processor = _TABLE["processors"][name]
    defaults = _TABLE["common"] | processor["defaults"]
    for key, value in given.items():
        is_known = key in _HARMLESS_STEPS or defaults.get(key) is True
        if key.startswith("do_") and value and not is_known:
            raise _not_understood(key, value)
    config = defaults | given
    if not config["do_resize"]:
        raise _not_understood("do_resize", False)
    resample = config["resample"]
    if not isinstance(resample, int) or resample not in _FILTERS:
        raise _not_understood("resample", resample)
    return {
        **_geometry(name, config, is_square=processor["plain_size"] == "square"),
        "filter": _FILTERS[resample],
        "layout": "nchw",
        "channels": "bgr" if config.get("do_flip_channel_order") else "rgb",
        "scale": config["rescale_factor"] if config["do_rescale"] else 1.0,
        "mean": config["image_mean"] if config["do_normalize"] else 0.0,
        "std": config["image_std"] if config["do_normalize"] else 1.0,
    }


def _processor_name(config: Mapping[str, Any], model_type: object) -> str:
    processors: dict[str, Any] = _TABLE["processors"]
    for key in ("image_processor_type", "feature_extractor_type"):
        if key in config:
            if (name := _CLASS_SUFFIX.sub("", str(config[key]))) not in processors:
                raise _not_understood(key, config[key])
            return name
    for name, processor in processors.items():
        if model_type in processor["model_types"]:
            return name
    raise BadInputError(
        f"{FILE_NAME} names no image_processor_type, and sdkgen knows none for the model_type "
        f"{model_type!r} of config.json."
    )


def _geometry(name: str, config: Mapping[str, Any], *, is_square: bool) -> dict[str, Any]:
    size = _size(config, "size", is_square=is_square)
    if name == "ConvNext":
        share = config["crop_pct"]
        if not isinstance(size, int):
            raise _not_understood("size", config["size"])
        if size >= _CONVNEXT_STRETCHES_FROM:
            return {"size": [size, size], "fit": "stretch"}
        if not isinstance(share, int | float) or not 0 < share <= 1:
            raise _not_understood("crop_pct", share)
        return {"size": [size, size], "fit": "crop", "resize": int(size / share)}
    if config.get("do_center_crop"):
        return {"size": _size(config, "crop_size", is_square=True), "fit": "crop", "resize": size}
    if isinstance(size, int):
        # Each picture would have a size of its own.
        raise _not_understood("size", config["size"])
    return {"size": size, "fit": "stretch"}


def _size(config: Mapping[str, Any], key: str, *, is_square: bool) -> int | list[int]:
    """The shorter side, or the height and width."""
    size = config[key]
    if isinstance(size, dict):
        size = {name: side for name, side in size.items() if side is not None}
    match size:
        case int(side):
            return [side, side] if is_square else side
        case {"shortest_edge": int(side), **rest} if not rest:
            return side
        case {"height": int(height), "width": int(width), **rest} if not rest:
            return [height, width]
        case [int(height), int(width)]:
            return [height, width]
    raise _not_understood(key, size)


def _not_understood(key: str, value: object) -> BadInputError:
    return BadInputError(f"sdkgen does not understand {key} = {value!r} in {FILE_NAME}.")
