"""The files that the JUnit classes of this folder find in their working folder."""

import io
import shutil
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from PIL import ExifTags, Image, ImageOps

from sdkgen.project.packing import pack
from sdkgen.tasks.tokenizer import compile_tokenizer
from tests.rigs.models import with_tasks
from tests.rigs.text.draws import write_expected

TABLE = "embedder.onnx.tokenizer"
_SAVING = {"jpg": {"quality": 100, "subsampling": 0}, "png": {}, "webp": {"lossless": True}}


def write_files(folder: Path) -> None:
    with_tasks.write_project(folder)
    (folder / "embeddings.bin").write_bytes(with_tasks.EMBEDDINGS.astype("<f4").tobytes())
    write_expected(folder)
    _write_tables(folder)
    _write_pictures(folder)
    with zipfile.ZipFile(folder / "stand_in.apk", "w") as apk:
        for name in ("embedder.onnx", TABLE):
            apk.write(folder / name, f"assets/stored/{name}")
            apk.write(folder / name, f"assets/compressed/{name}", zipfile.ZIP_DEFLATED)
        apk.write(folder / "pictures/turned_6.jpg", "assets/turned_6.jpg")


def _write_tables(folder: Path) -> None:
    table = (folder / TABLE).read_bytes()
    other = with_tasks.write_tokenizer(folder / "other.json", [*with_tasks.VOCABULARY, "more"])
    (folder / "other.tokenizer").write_bytes(compile_tokenizer(other))
    (folder / "shifted.tokenizer").write_bytes(b"abc" + table + b"def")
    (folder / "lifetime.tokenizer").write_bytes(table)
    (folder / "alone").mkdir()
    shutil.copy(folder / "embedder.onnx", folder / "alone")
    pack(folder / "embedder.onnx", folder / "packed")


def _write_pictures(folder: Path) -> None:
    (folder / "pictures").mkdir()
    for name, content in _pictures():
        (folder / "pictures" / name).write_bytes(content)
        (folder / "pictures" / f"{name}.rgb").write_bytes(_as_the_detector_sees(content))
    Image.new("RGB", (40, 20), "red").save(folder / "red.png")
    Image.new("1", (6000, 3000)).save(folder / "huge.png")
    (folder / "enormous.png").write_bytes(_png_that_declares(20_000, 20_000))


def _png_that_declares(width: int, height: int) -> bytes:
    tiny = _saved(Image.new("1", (1, 1)), "png")
    header = b"IHDR" + struct.pack(">II", width, height) + tiny[24:29]
    return tiny[:12] + header + struct.pack(">I", zlib.crc32(header)) + tiny[33:]


def _pictures() -> Iterator[tuple[str, bytes]]:
    """Each is 8 by 6, so that the detector resizes nothing."""
    levels = [(32 * x, 40 * y, 200 - 20 * x, 30 * x + y) for y in range(6) for x in range(8)]
    translucent = Image.frombytes("RGBA", (8, 6), bytes(sum(levels, ())))
    picture = translucent.convert("RGB")
    for orientation in range(1, 9):
        for suffix in _SAVING:
            yield f"turned_{orientation}.{suffix}", _saved(picture, suffix, exif=_exif(orientation))
    yield "little_endian.jpg", _saved(picture, "jpg", exif=_exif(8, "<"))
    yield "zero_orientation.jpg", _saved(picture, "jpg", exif=_exif(0))
    yield "progressive.jpg", _saved(picture, "jpg", exif=_exif(3), progressive=True)
    yield "grey.jpg", _saved(picture.convert("L"), "jpg")
    yield "cmyk.jpg", _saved(Image.merge("CMYK", translucent.split()), "jpg")
    turned = _saved(picture, "jpg", exif=_exif(6))
    xmp = b"\xff\xe1\x00\x1f" + b"http://ns.adobe.com/xap/1.0/\0"
    yield "xmp_first.jpg", turned[:2] + xmp + b"\xff" + turned[2:]
    yield "motion_photo.jpg", turned + b"a video"
    yield "damaged_exif.jpg", turned.replace(b"MM\0*\0\0\0\x08", b"MM\0*\x7f\0\0\x08")
    for mode in ("RGBA", "L", "LA", "P", "1"):
        yield f"mode_{mode}.png", _saved(translucent.convert(mode), "png")


def _exif(orientation: int, byte_order: str = ">") -> bytes:
    exif = Image.Exif()
    exif.endian = byte_order
    exif[ExifTags.Base.Make] = "A maker, whose tag comes first"
    exif[ExifTags.Base.Orientation] = orientation
    return exif.tobytes()


def _saved(picture: Image.Image, suffix: str, **how) -> bytes:
    file = io.BytesIO()
    picture.save(file, Image.registered_extensions()[f".{suffix}"], **_SAVING[suffix], **how)
    return file.getvalue()


def _as_the_detector_sees(content: bytes) -> bytes:
    with warnings.catch_warnings(action="ignore"):  # Of the damaged EXIF data.
        upright = ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
    return ImageOps.pad(on_white.convert("RGB"), (8, 8), color=(114, 114, 114)).tobytes()
