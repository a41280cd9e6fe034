"""Reads the text and JSON files that a project names."""

import json
from pathlib import Path
from typing import Any

from sdkgen.errors import BadInputError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise BadInputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise BadInputError(
            f"{path} is not valid JSON: {error}. Correct it, or download it again."
        ) from None
