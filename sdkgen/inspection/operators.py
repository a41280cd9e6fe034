"""The operators that a model uses, with their element types as far as the graph tells them.

ONNX's own inference is not used: it gives up at the first operator that it does not know, and a
damaged graph can crash it.
"""

from collections import ChainMap, deque
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from onnx import GraphProto, ModelProto, NodeProto, OperatorSetIdProto, TensorProto, defs

from sdkgen.model.graphs import subgraphs_of

ONNX_DOMAIN = "ai.onnx"

_TYPE_NAMES = {code: name.lower() for name, code in TensorProto.DataType.items() if code}
_Types = MutableMapping[str, str | None]


@dataclass(frozen=True)
class OperatorUse:
    domain: str
    name: str
    opset: int | None
    """None if the model does not import the domain."""
    types: tuple[tuple[str, str], ...] = ()
    """Element types by the name of their constraint in the operator's schema."""
    place: str = ""
    """The subgraph or function that holds it, if any."""

    @property
    def title(self) -> str:
        return self.name if self.domain == ONNX_DOMAIN else f"{self.domain}.{self.name}"

    @property
    def located_title(self) -> str:
        return f"{self.title} (in {self.place})" if self.place else self.title


class PlacedNode(NamedTuple):
    node: NodeProto
    use: OperatorUse
    types: Mapping[str, str | None]
    """The element types of the values that it can see."""

    @property
    def label(self) -> str:
        label = node_label(self.node)
        return f"{label} (in {self.use.place})" if self.use.place else label


def node_label(node: NodeProto) -> str:
    """Many exporters give nodes no names."""
    label = f"the {text_of(node.op_type)} node"
    if node.name:
        return f"{label} {text_of(node.name)!r}"
    output = next(filter(None, node.output), None)
    return f"{label} that makes {text_of(output)!r}" if output else label


def domain_name(domain: str | bytes) -> str:
    return text_of(domain) or ONNX_DOMAIN


def text_of(name: str | bytes) -> str:
    # Protobuf hands over a name that is not UTF-8 as bytes.
    return name if isinstance(name, str) else name.decode(errors="replace")


def opsets_of(imports: Iterable[OperatorSetIdProto]) -> dict[str, int]:
    return {domain_name(item.domain): item.version for item in imports}


@cache
def schema_of(domain: str, name: str, opset: int | None) -> defs.OpSchema | None:
    if opset is None or not 0 < opset < 2**31:
        return None
    try:
        return defs.get_schema(name, opset, "" if domain == ONNX_DOMAIN else domain)
    except defs.SchemaError:
        return None


def formal_for(
    formals: Sequence[defs.OpSchema.FormalParameter], count: int
) -> list[defs.OpSchema.FormalParameter]:
    """A schema's inputs or outputs, with a variadic one repeated for a node that has `count`."""
    is_variadic = formals and formals[-1].option == defs.OpSchema.FormalParameterOption.Variadic
    return [*formals, *[formals[-1]] * (count - len(formals))] if is_variadic else list(formals)


@dataclass(frozen=True)
class _Body:
    nodes: Sequence[NodeProto]
    types: _Types
    opsets: Mapping[str, int]
    place: str


def placed_nodes(model: ModelProto) -> Iterator[PlacedNode]:
    """In subgraphs too, and in each function that is called, with the types of its first call."""
    functions = {(domain_name(f.domain), text_of(f.name), f.overload): f for f in model.functions}
    entered = set()
    opsets = opsets_of(model.opset_import)
    pending = deque([_Body(model.graph.node, _declared_types(model.graph), opsets, "")])
    while pending:
        body = pending.popleft()
        for node in body.nodes:
            domain, name = domain_name(node.domain), text_of(node.op_type)
            if (key := (domain, name, node.overload)) not in functions:
                yield PlacedNode(node, _use_of(node, domain, name, body), body.types)
            elif key not in entered:
                entered.add(key)
                function = functions[key]
                given = dict(zip(function.input, map(body.types.get, node.input), strict=False))
                own = {**opsets, **opsets_of(function.opset_import)}
                pending.append(_Body(function.node, given, own, f"the function {name}"))
            for graph in subgraphs_of(node):
                scope = ChainMap(_declared_types(graph), body.types)
                place = body.place or f"a subgraph of {name}"
                pending.append(_Body(graph.node, scope, body.opsets, place))


def _declared_types(graph: GraphProto) -> _Types:
    values = (*graph.value_info, *graph.output, *graph.input)
    codes = {value.name: value.type.tensor_type.elem_type for value in values}
    codes.update((tensor.name, tensor.data_type) for tensor in graph.initializer)
    return {name: _TYPE_NAMES.get(code) for name, code in codes.items()}


def _use_of(node: NodeProto, domain: str, name: str, body: _Body) -> OperatorUse:
    """Also notes the types of the node's outputs."""
    opset = body.opsets.get(domain)
    inputs, outputs, fixed = _constraints(domain, name, opset, len(node.input), len(node.output))
    pairs = set()
    for formal, actual in ((inputs, node.input), (outputs, node.output)):
        for constraint, value in zip(formal, actual, strict=False):
            if constraint and value and (known := body.types.get(value)):
                pairs.add((constraint, known))
    types = tuple(sorted(pairs))
    bound = dict(types)
    for constraint, value in zip(outputs, node.output, strict=False):
        if body.types.get(value) is None:
            body.types[value] = fixed.get(constraint) or bound.get(constraint) or stated_type(node)
    return OperatorUse(domain, name, opset, types, body.place)


@cache
def _constraints(
    domain: str, name: str, opset: int | None, input_count: int, output_count: int
) -> tuple[list[str], list[str], dict[str, str]]:
    """That of each input and output, and the type of each constraint that allows only one."""
    schema = schema_of(domain, name, opset)
    if schema is None:
        return [], [], {}
    inputs, outputs = (
        [item.type_str if item.is_homogeneous else "" for item in formal_for(formals, count)]
        for formals, count in ((schema.inputs, input_count), (schema.outputs, output_count))
    )
    fixed = {
        item.type_str: only.removeprefix("tensor(").removesuffix(")")
        for item in schema.outputs
        if len(item.types) == 1 and (only := min(item.types)).startswith("tensor(")
    }
    return inputs, outputs, fixed


def stated_type(node: NodeProto) -> str | None:
    for attribute in node.attribute:
        if (node.op_type, attribute.name) == ("Cast", "to"):
            return _TYPE_NAMES.get(attribute.i)
        if node.op_type in ("Constant", "ConstantOfShape") and attribute.name == "value":
            return _TYPE_NAMES.get(attribute.t.data_type)
    return None
