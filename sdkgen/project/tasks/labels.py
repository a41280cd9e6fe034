"""Reads a classifier's labels from a file."""

from pathlib import Path

from sdkgen.errors import BadInputError
from sdkgen.project.text_files import read_json, read_text


def read_labels(path: Path) -> list[str]:
    """One on each line, or JSON as `labels_in` takes it."""
    if path.suffix.lower() == ".json":
        return labels_in(read_json(path), path)
    return [label for line in read_text(path).split("\n") if (label := line.strip())]


def labels_in(document: object, path: Path) -> list[str]:
    """A list of names, names by their indexes, or a config.json that has those as id2label."""
    labels = document.get("id2label", document) if isinstance(document, dict) else document
    if isinstance(labels, dict):
        labels = [labels.get(str(index)) for index in range(len(labels))]
    if not isinstance(labels, list) or not all(isinstance(name, str) for name in labels):
        raise BadInputError(
            f"{path} holds no labels. It needs a list of names, or an id2label that has a name "
            "for each index from 0 on."
        )
    return labels
