"""Finds the inputs and outputs that a task's settings name."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sdkgen.errors import BadInputError
from sdkgen.model.spec import ModelSpec, Port, TensorType
from sdkgen.schema.element_types import ElementType
from sdkgen.suggestions import suggestion


@dataclass(frozen=True)
class Tensor:
    port: Port
    element: ElementType
    shape: tuple[int | None, ...] | None
    """None stands for an open size, or for an unknown rank."""

    @property
    def name(self) -> str:
        return self.port.name

    def __str__(self) -> str:
        return f"{self.name!r}, which is {self.port.type}"


@dataclass(frozen=True)
class Ports:
    spec: ModelSpec
    dimensions: Mapping[str, int]
    """The sizes that the model's options fix."""

    def input(self, name: str, key: str, elements: Collection[str]) -> Tensor:
        return self._tensor(self.spec.inputs, "input", name, key, elements)

    def output(
        self, name: str | None, usual: Sequence[str], key: str, elements: Collection[str]
    ) -> Tensor:
        """Without a name it is the first of `usual` that the model has, or its only output."""
        names = [port.name for port in self.spec.outputs]
        only = names[0] if len(names) == 1 else None
        name = name or next((word for word in usual if word in names), only)
        if name is None:
            raise BadInputError(f"Set {key} to one of the outputs {', '.join(map(repr, names))}.")
        return self._tensor(self.spec.outputs, "output", name, key, elements)

    def _tensor(
        self, ports: Sequence[Port], role: str, name: str, key: str, elements: Collection[str]
    ) -> Tensor:
        by_name = {port.name: port for port in ports}
        if (port := by_name.get(name)) is None:
            raise BadInputError(f"{key}: There is no {role} {name!r}. {suggestion(name, by_name)}")
        if not isinstance(port.type, TensorType) or port.type.element.name not in elements:
            raise BadInputError(
                f"{key}: The {role} {name!r} is {port.type}. "
                f"It must be a tensor of {' or '.join(elements)}."
            )
        shape = port.type.shape
        if shape is None:
            return Tensor(port, port.type.element, None)
        sizes = (self.dimensions.get(size) if isinstance(size, str) else size for size in shape)
        return Tensor(port, port.type.element, tuple(sizes))
