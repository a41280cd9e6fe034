"""A model's inputs and outputs, in no language's terms."""

from dataclasses import dataclass

from sdkgen.schema.element_types import ElementType

Dimension = int | str | None
"""A fixed size, a symbol that dimensions of equal size share, or anything."""


@dataclass(frozen=True)
class TensorType:
    element: ElementType
    shape: tuple[Dimension, ...] | None
    """None if even the rank is unknown."""

    def __str__(self) -> str:
        if self.shape is None:
            return f"{self.element.name} of any shape"
        sizes = ", ".join("?" if size is None else str(size) for size in self.shape)
        return f"{self.element.name}[{sizes}]"


@dataclass(frozen=True)
class SequenceType:
    item: "ValueType"

    def __str__(self) -> str:
        return f"sequence of {self.item}"


@dataclass(frozen=True)
class MapType:
    key: ElementType
    value: ElementType

    def __str__(self) -> str:
        return f"map from {self.key.name} to {self.value.name}"


@dataclass(frozen=True)
class OptionalType:
    item: "ValueType"

    def __str__(self) -> str:
        return f"optional {self.item}"


ValueType = TensorType | SequenceType | MapType | OptionalType


def without_optional(value_type: ValueType) -> TensorType | SequenceType | MapType:
    return without_optional(value_type.item) if isinstance(value_type, OptionalType) else value_type


@dataclass(frozen=True)
class Port:
    name: str
    type: ValueType
    has_default: bool = False
    overwrites: str | None = None
    """For an output, the input whose tensor it may be written into."""

    @property
    def is_optional(self) -> bool:
        """Whether an input may be left out, or an output may have no value."""
        return self.has_default or isinstance(self.type, OptionalType)


@dataclass(frozen=True)
class ModelSpec:
    file_name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    weight_files: tuple[str, ...] = ()
    """The external files, by their normalised paths relative to the model."""

    @property
    def symbols(self) -> list[str]:
        """The names of the inputs' open dimensions."""
        shapes = (p.type.shape or () for p in self.inputs if isinstance(p.type, TensorType))
        return list(dict.fromkeys(s for shape in shapes for s in shape if isinstance(s, str)))
