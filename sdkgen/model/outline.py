"""Tells a whole ONNX file from half of one and from anything else, as the native core does."""

import stat
from pathlib import Path
from typing import BinaryIO

from onnx import ModelProto

from sdkgen.model import wire
from sdkgen.model.errors import ModelFileError
from sdkgen.model.limits import LIMITS
from sdkgen.schema.tables import macro_rows

HEAD_SIZE = 512
_FILE_KINDS = macro_rows("file_kinds")


def open_file(path: Path) -> BinaryIO:
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise ModelFileError(
                "IsFolder", f"'{path}' is a folder. Name the model file inside it."
            )
        if not stat.S_ISREG(mode):
            raise ModelFileError(
                "FileUnreadable", f"'{path}' is a pipe or a device. Save it to a file first."
            )
        return path.open("rb")
    except (FileNotFoundError, NotADirectoryError):
        raise ModelFileError(
            "FileNotFound",
            f"'{path.absolute()}' does not exist. "
            "Check the path, and that the download has finished.",
        ) from None
    except OSError as error:
        raise ModelFileError(
            "FileUnreadable", f"'{path}' cannot be read: {error.strerror}. Check its permissions."
        ) from None


def is_ort_format(head: bytes) -> bool:
    # An ONNX file starts with 0x08, and its producer's name may follow at offset 4.
    return head[4:8] == b"ORTM" and head[0] != 0x08


def other_kind(path: Path, head: bytes) -> ModelFileError | None:
    """The error for a file that starts like some known other kind of file."""
    for offset, magic, code, description in _FILE_KINDS:
        rest = head.lstrip(b"\xef\xbb\xbf \t\r\n") if offset < 0 else head[offset:]
        if rest.startswith(magic):
            return ModelFileError(code, f"'{path}' is {description.decode()}")
    return None


def damaged(path: Path, why: str) -> ModelFileError:
    return ModelFileError(
        "NotAModel",
        f"'{path}' is not an ONNX model: {why}. Check the location, or download it again.",
    )


def check_outline(path: Path, file: BinaryIO, size: int) -> None:
    if size == 0:
        raise ModelFileError("FileEmpty", f"'{path}' is empty. Download or copy it again.")
    versioned = False
    present = set()
    needed_end = None
    try:
        for count, field in enumerate(wire.fields(file, 0, size), 1):
            LIMITS["TopLevelFields"].check(count, path)
            if field.type == wire.DELIMITED:
                present.add(field.number)
            elif field.type == wire.VARINT and field.number == ModelProto.IR_VERSION_FIELD_NUMBER:
                versioned |= field.value < 100
    except wire.MalformedError as malformed:
        needed_end = malformed.needed_end
    has_graph = ModelProto.GRAPH_FIELD_NUMBER in present
    ends_cleanly = versioned and has_graph and needed_end is None
    if ends_cleanly and ModelProto.OPSET_IMPORT_FIELD_NUMBER in present:
        return
    if error := other_kind(path, wire.read_range(file, 0, HEAD_SIZE)):
        raise error
    if ends_cleanly or (versioned and needed_end):
        needs = f"at least {needed_end}" if needed_end else "more"
        raise ModelFileError(
            "FileTruncated",
            f"'{path}' is cut short: it has {size} bytes and needs {needs}. "
            "Download or copy it again.",
        )
    raise damaged(path, "its end is damaged" if has_graph else "it holds no graph")
