"""Finds a model's external weight files, and checks them."""

import os
import posixpath
from pathlib import Path, PurePath

from sdkgen.model.errors import ModelFileError
from sdkgen.model.outline import HEAD_SIZE, open_file, other_kind


def weight_file_name(location: str) -> str:
    """Without `.`, and without `..` unless it leaves the folder."""
    return location if "\0" in location else posixpath.normpath(location)


def find_weight_file(model_path: Path, name: str) -> Path:
    # On Windows, this also sees a drive and backslashes.
    local = PurePath(name)
    if local.anchor or not local.parts or ".." in local.parts or "\0" in name:
        raise ModelFileError(
            "WeightsOutsideFolder",
            f"The model names the weight file {name!r}, which is not inside its folder. "
            "Export it with its weights beside it.",
        )
    # A symbolic link's own folder comes first: in a Hugging Face cache only that has the names.
    for model in (model_path, model_path.resolve()):
        if os.path.exists(model.parent / name):  # noqa: PTH110 (never raises, unlike Path.exists)
            return model.parent / name
    raise ModelFileError(
        "WeightsMissing",
        f"The weight file {name!r} of '{model_path}' was not found. Put it beside the model.",
    )


def require_size(path: Path, needed: int) -> None:
    with open_file(path) as file:
        size, kind = os.fstat(file.fileno()).st_size, other_kind(path, file.read(HEAD_SIZE))
    if size >= needed:
        return
    if kind and kind.code.identifier == "GitLfsPointer":
        raise kind
    raise ModelFileError(
        "WeightsTruncated",
        f"The weight file '{path}' has {size} bytes and the model needs {needed}. "
        "Download or copy it again.",
    )
