"""Opens pictures with Pillow, which stands in for the decoder where a platform has none."""

import io
import warnings
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from sdkgen.errors import BadInputError
from sdkgen.harness.protocol.calls import Picture, Pixels

SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".avif")
_FORMATS: dict[str, Literal["rgba", "rgb", "grey"]] = {"RGBA": "rgba", "RGB": "rgb", "L": "grey"}
# Degrees clockwise, and whether to mirror after that, by EXIF's orientation.
_TURNS = {
    2: (0, True),
    3: (180, False),
    4: (180, True),
    5: (90, True),
    6: (90, False),
    7: (270, True),
    8: (270, False),
}
# Rows are padded as a camera's are, so that an SDK which ignored the stride would fail.
_ROW_PADDING = 12
# Pillow refuses a picture of twice this, which is then the limit of core/image/picture.cpp.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, 1 << 27)


def open_picture(path: Path) -> Image.Image:
    """All of it is decoded, so that a file which was cut short is refused here."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as picture:
            picture.load()
            picture.getexif()
            return picture
    except FileNotFoundError:
        raise BadInputError(f"There is no picture {path}. Check its path.") from None
    except IsADirectoryError:
        raise BadInputError(f"{path} is a folder. Name a picture in it.") from None
    except Image.DecompressionBombError:
        raise BadInputError(f"{path} has over 268 megapixels. Give a smaller picture.") from None
    except UnidentifiedImageError:
        why = "it is not in a format that Pillow reads"
    # Pillow's decoders raise many kinds of error for a damaged file.
    except Exception as error:
        why = (getattr(error, "strerror", None) or str(error)).rstrip(".")
    raise BadInputError(f"Cannot decode the picture {path}: {why}. Give a whole JPEG or PNG file.")


def is_decoded_everywhere(picture: Image.Image) -> bool:
    """Whether Android, iOS and a JVM all read its format. An MPO file is a camera's JPEG."""
    return picture.format in ("JPEG", "MPO", "PNG") and picture.mode != "CMYK"


def with_plain_pixels(picture: Image.Image, longest_side: int | None = None) -> Image.Image:
    """In RGBA, RGB or grey with 8 bits each, and with the same EXIF orientation."""
    orientation = _orientation(picture)
    if picture.mode.startswith("I"):
        # Pillow's own conversion clips at 255, where a platform's decoder scales.
        plain = Image.fromarray((np.asarray(picture).clip(0, 65535) >> 8).astype(np.uint8))
    elif picture.has_transparency_data:
        plain = picture.convert("RGBA")
    else:
        plain = picture.convert("L" if picture.mode in ("1", "L") else "RGB")
    if longest_side:
        plain.thumbnail((longest_side, longest_side))
    plain.info = {}
    plain.getexif()[ExifTags.Base.Orientation] = orientation
    return plain


def in_srgb(picture: Image.Image) -> Image.Image | None:
    """With its colour profile applied. None if it has no usable one."""
    if not (profile := picture.info.get("icc_profile")):
        return None
    plain = with_plain_pixels(picture)
    try:
        mode = "RGB" if plain.mode == "L" else plain.mode
        srgb = ImageCms.createProfile("sRGB")
        converted = ImageCms.profileToProfile(plain, io.BytesIO(profile), srgb, outputMode=mode)
    except (ImageCms.PyCMSError, OSError):
        return None
    if converted is not None:
        converted.getexif()[ExifTags.Base.Orientation] = _orientation(picture)
    return converted


def save_pixels(plain: Image.Image, path: Path) -> Picture:
    """`plain` comes from `with_plain_pixels`."""
    stride = plain.width * len(plain.mode) + _ROW_PADDING
    path.write_bytes(plain.tobytes("raw", plain.mode, stride))
    turn = _TURNS.get(_orientation(plain), (0, False))
    return Picture(path, Pixels(_FORMATS[plain.mode], plain.width, plain.height, stride, *turn))


def upright_size(picture: Image.Image) -> tuple[int, int]:
    rotation, _ = _TURNS.get(_orientation(picture), (0, False))
    return (picture.height, picture.width) if rotation % 180 else picture.size


def _orientation(picture: Image.Image) -> int:
    found = picture.getexif().get(ExifTags.Base.Orientation)
    return int(found) if found in _TURNS else 1
