"""Nodes that ONNX's schemas reject, as every ONNX Runtime therefore does."""

from collections.abc import Iterator
from typing import NamedTuple

from onnx import IR_VERSION, AttributeProto, NodeProto, TensorProto, checker, defs

from sdkgen.inspection.findings import MOST_NAMED, Finding, listing
from sdkgen.inspection.operators import (
    ONNX_DOMAIN,
    OperatorUse,
    PlacedNode,
    formal_for,
    schema_of,
    stated_type,
    text_of,
)

_NEWEST_OPSETS = {domain: last for domain, (_, last) in defs.C.schema_version_map().items()}
_EXPORT_AGAIN = "Export the model again, or correct the node."


class _Fault(NamedTuple):
    problem: str
    fix: str


class _Outline(NamedTuple):
    """All that a schema asks of a node, apart from its types."""

    has_inputs: tuple[bool, ...]
    has_outputs: tuple[bool, ...]
    attributes: tuple[tuple[str, AttributeProto.AttributeType, bool], ...]
    """Each with its type, and whether it refers to an attribute of the enclosing function."""


class NodeChecker:
    def __init__(self) -> None:
        self._verdicts: dict[tuple[OperatorUse, _Outline], _Fault | None] = {}
        self._labels: dict[_Fault, list[str]] = {}

    def check(self, placed: PlacedNode) -> None:
        outline = _outline(placed.node)
        if (key := (placed.use, outline)) not in self._verdicts:
            self._verdicts[key] = _fault_of(placed, outline)
        if fault := self._verdicts[key] or _cast_fault(placed):
            self._labels.setdefault(fault, []).append(placed.label)

    def findings(self) -> Iterator[Finding]:
        """One for each kind of fault, which names the first node that has it."""
        for fault, [first, *others] in list(self._labels.items())[:MOST_NAMED]:
            more = f", and {len(others)} more like it" if others else ""
            problem = f"ONNX's schema rejects {first}{more}: {fault.problem}."
            yield Finding("error", "INVALID_GRAPH", problem, fault.fix)


def _outline(node: NodeProto) -> _Outline:
    attributes = [(item.name, item.type, bool(item.ref_attr_name)) for item in node.attribute]
    return _Outline(tuple(map(bool, node.input)), tuple(map(bool, node.output)), tuple(attributes))


def _fault_of(placed: PlacedNode, outline: _Outline) -> _Fault | None:
    use = placed.use
    schema = schema_of(use.domain, use.name, use.opset)
    # A newer opset may have changed the operator.
    if schema is None or (use.opset or 0) > _NEWEST_OPSETS.get(schema.domain, 0):
        return None
    return _outline_fault(outline, schema) or _type_fault(placed, schema)


def _outline_fault(outline: _Outline, schema: defs.OpSchema) -> _Fault | None:
    # A load makes a weight of a Constant unchecked, and still runs some deprecated operators.
    if schema.name == "Constant" or schema.deprecated:
        return None
    context = checker.C.CheckerContext()
    context.ir_version = IR_VERSION
    context.opset_imports = {schema.domain: schema.since_version}
    try:
        checker.check_node(_stand_in(outline, schema), context)
    except checker.ValidationError as error:
        return _Fault(str(error).partition("\n")[0].rstrip("."), _EXPORT_AGAIN)
    return None


def _stand_in(outline: _Outline, schema: defs.OpSchema) -> NodeProto:
    """The checker would open a real node's weight files, and know no outer name in its graphs."""
    node = NodeProto(
        op_type=schema.name,
        domain=schema.domain,
        input=["x" * is_given for is_given in outline.has_inputs],
        output=["y" * is_given for is_given in outline.has_outputs],
    )
    for name, kind, is_reference in outline.attributes:
        # A load drops an attribute that the function's caller leaves out.
        if is_reference and name not in schema.attributes:
            continue
        attribute = node.attribute.add(name=text_of(name), type=kind)
        if kind == AttributeProto.TENSOR:
            attribute.t.CopyFrom(TensorProto(data_type=TensorProto.FLOAT, float_data=[0]))
        elif kind == AttributeProto.GRAPH:
            attribute.g.name = "graph"
        elif kind == AttributeProto.TYPE_PROTO:
            attribute.tp.SetInParent()
    return node


def _type_fault(placed: PlacedNode, schema: defs.OpSchema) -> _Fault | None:
    node, bound = placed.node, dict[str, str]()
    for role, formals, names in (
        ("input", schema.inputs, node.input),
        ("output", schema.outputs, node.output),
    ):
        for formal, name in zip(formal_for(formals, len(names)), names, strict=False):
            if not name or not formal.is_homogeneous or not (element := placed.types.get(name)):
                continue
            if f"tensor({element})" not in formal.types:
                allowed = listing(sorted(map(_without_tensor, formal.types)))
                return _Fault(
                    f"it does not define {schema.name} on {element} as the {role} {formal.name}",
                    f"Export the model again, or give that {role} a type that it takes: {allowed}.",
                )
            if (other := bound.setdefault(formal.type_str, element)) != element:
                return _Fault(
                    f"it does not define {schema.name} on {other} with {element}",
                    "Export the model again, or cast those values to one type.",
                )
    return None


def _cast_fault(placed: PlacedNode) -> _Fault | None:
    """Converters to float16 often leave a declared type behind."""
    node, use = placed.node, placed.use
    if (use.domain, use.name, use.place) != (ONNX_DOMAIN, "Cast", "") or not node.output:
        return None
    made, declared = stated_type(node), placed.types.get(node.output[0])
    if not made or made == declared:
        return None
    return _Fault(
        f"it makes {made}, and the model declares that value as {declared}",
        "Export the model again, or correct the declared type.",
    )


def _without_tensor(type_name: str) -> str:
    return type_name[len("tensor(") : -1] if type_name.startswith("tensor(") else type_name
