"""Kinds of argument that several commands take."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from sdkgen.errors import BadInputError
from sdkgen.sizes import parse_size

# What is wrong with a model's path is for the model reader to say, in the SDKs' own terms.
PATH = click.Path(path_type=Path, readable=False)
_INPUT_SUFFIXES = (".onnx", ".ort", ".data", ".onnx_data", ".weights", ".npy", ".npz", ".toml")


class _ReportFile(click.Path):
    """Refuses an input, which `--json model.onnx` would replace if it were taken for a switch."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(value)
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    if path.suffix.lower() in _INPUT_SUFFIXES or b"\0" in file.read(4096):
                        self.fail(f"{path} is not a report, and would be lost. Name a new file.")
        return path


REPORT_FILE = _ReportFile()


def size(text: str) -> int:
    try:
        return parse_size(text)
    except BadInputError as error:
        raise click.BadParameter(str(error)) from None
