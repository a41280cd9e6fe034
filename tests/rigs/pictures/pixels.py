"""Pixels as a platform hands them over, and the picture that they stand for."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib
import numpy as np
import sklearn
from PIL import ExifTags, Image, ImageOps

PACKED_FORMATS = ("RGBA", "BGRA", "RGBa", "BGRa", "RGB", "BGR", "L")
"""By Pillow's names, in which a small "a" means premultiplied."""
YUV_FORMATS = ("601-full", "601-video", "709-full", "709-video")
FORMATS = PACKED_FORMATS + YUV_FORMATS
"""In the order of PixelFormat in core/image/picture.h."""

_SCIKIT = Path(sklearn.__file__).parent / "datasets/images"
PHOTOS = (
    _SCIKIT / "china.jpg",
    _SCIKIT / "flower.jpg",
    Path(matplotlib.get_data_path(), "sample_data/grace_hopper.jpg"),
)
TWELVE_MEGAPIXELS = (4032, 3024)


@dataclass(frozen=True)
class Plane:
    content: bytes
    row_stride: int
    pixel_stride: int = 1


@dataclass(frozen=True)
class Pixels:
    """The core's Picture."""

    width: int
    height: int
    format: str | int
    planes: tuple[Plane, ...]
    by_rows: bool = False
    """Whether the core gets the first plane through `read_rows`."""
    orientation: int = 1
    rotation: int = 0
    is_mirrored: bool = False
    original_width: int = 0
    original_height: int = 0


def noise(width: int, height: int, mode: str = "RGB", seed: int = 0) -> Image.Image:
    """A third of the levels are 0 or 255, so that a cubic overshoots and alpha has its ends."""
    levels = np.random.default_rng(seed).integers(-64, 320, (height, width, len(mode)), np.int16)
    return Image.frombytes(mode, (width, height), levels.clip(0, 255).astype(np.uint8).tobytes())


def large_photo() -> Image.Image:
    with Image.open(PHOTOS[0]) as photo:
        return photo.resize(TWELVE_MEGAPIXELS, Image.Resampling.BILINEAR)


def pixels_of(
    picture: Image.Image, format: str, padding: int = 0, pixel_stride: int = 1, **more
) -> Pixels:
    """`padding` bytes follow each row but the last. `pixel_stride` is that of U and V."""
    if format in YUV_FORMATS:
        luma, *colours = _yuv_levels(picture, format)
        planes = [_plane(luma, padding), *(_plane(c, padding, pixel_stride) for c in colours)]
    else:
        mode = format.replace("BGR", "RGB")
        source = picture.convert("RGBA") if mode == "RGBa" else picture
        levels = np.asarray(source.convert(mode))
        if format != mode:
            levels = levels[..., [2, 1, 0, 3][: len(mode)]]
        planes = [_plane(levels.reshape(picture.height, -1), padding)]
    return Pixels(picture.width, picture.height, format, tuple(planes), **more)


def picture_of(pixels: Pixels) -> Image.Image:
    """Upright. Premultiplied pixels stay so."""
    if pixels.format in YUV_FORMATS:
        picture = _from_yuv(pixels)
    else:
        [plane], size = pixels.planes, (pixels.width, pixels.height)
        mode, whole_rows = pixels.format.replace("BGR", "RGB"), plane.row_stride * pixels.height
        content = plane.content.ljust(whole_rows)
        picture = Image.frombytes(mode, size, content, "raw", pixels.format, plane.row_stride)
    picture.getexif()[ExifTags.Base.Orientation] = pixels.orientation
    picture = ImageOps.exif_transpose(picture).rotate(-pixels.rotation, expand=True)
    return ImageOps.mirror(picture) if pixels.is_mirrored else picture


def _plane(levels: np.ndarray, padding: int, pixel_stride: int = 1) -> Plane:
    row_size = (levels.shape[1] - 1) * pixel_stride + 1
    rows = np.full((len(levels), row_size + padding), 0xA5, np.uint8)
    rows[:, :row_size:pixel_stride] = levels
    return Plane(rows.tobytes()[: rows.size - padding], row_size + padding, pixel_stride)


def _levels(plane: Plane, width: int, height: int) -> np.ndarray:
    strides = plane.row_stride, plane.pixel_stride
    return np.ndarray((height, width), np.uint8, plane.content, strides=strides)


def _yuv_matrix(format: str) -> tuple[np.ndarray, np.ndarray]:
    """By ITU-R BT.601 and BT.709: YUV is the matrix times RGB, plus the offset."""
    red, blue = (0.299, 0.114) if format.startswith("601") else (0.2126, 0.0722)
    luma = np.array([red, 1 - red - blue, blue])
    u, v = (np.eye(3)[2] - luma) / (2 - 2 * blue), (np.eye(3)[0] - luma) / (2 - 2 * red)
    if format.endswith("full"):
        return np.array([luma, u, v]), np.array([0, 128, 128])
    return np.array([luma * 219, u * 224, v * 224]) / 255, np.array([16, 128, 128])


def _yuv_levels(picture: Image.Image, format: str) -> list[np.ndarray]:
    rows = np.column_stack(_yuv_matrix(format))
    y, u, v = map(np.asarray, picture.convert("RGB").convert("RGB", tuple(rows.flat)).split())
    return [y, u[::2, ::2], v[::2, ::2]]


def _from_yuv(pixels: Pixels) -> Image.Image:
    width, height = pixels.width, pixels.height
    halves = [_levels(plane, (width + 1) // 2, (height + 1) // 2) for plane in pixels.planes[1:]]
    colours = [half.repeat(2, 0).repeat(2, 1)[:height, :width] for half in halves]
    yuv = np.dstack([_levels(pixels.planes[0], width, height), *colours])
    matrix, offset = _yuv_matrix(pixels.format)
    rgb = (yuv - offset) @ np.linalg.inv(matrix).T
    return Image.fromarray(rgb.round().clip(0, 255).astype(np.uint8))
