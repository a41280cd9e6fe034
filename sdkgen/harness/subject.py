"""The model under verification, whose graph is read once."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sdkgen.harness.inputs.index_ranges import index_ranges
from sdkgen.model.reader import read_spec_and_graph
from sdkgen.model.spec import ModelSpec


@dataclass(frozen=True)
class Subject:
    path: Path
    spec: ModelSpec
    index_ranges: Mapping[str, int]


def read_subject(path: Path) -> Subject:
    spec, graph = read_spec_and_graph(path)
    return Subject(path, spec, index_ranges(graph))
