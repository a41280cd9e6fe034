"""Nodes that ONNX's schemas reject, as every ONNX Runtime therefore does."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from onnx import IR_VERSION, AttributeProto, NodeProto, TensorProto, checker, defs

from sdkgen.inspection.findings import MOST_NAMED, Finding, listing
from sdkgen.inspection.operators import OperatorUse, PlacedNode, formal_for, schema_of, text_of

_NEWEST_OPSETS = {domain: last for domain, (_, last) in defs.C.schema_version_map().items()}
_EXPORT_AGAIN = "Export the model again, or correct the node."


class _Fault(NamedTuple):
    problem: str
    fix: str


class _Outline(NamedTuple):
    """All that a schema asks of a node, apart from its types."""

    has_inputs: tuple[bool, ...]
    has_outputs: tuple[bool, ...]
    attributes: tuple[tuple[str, int], ...]


def node_findings(nodes: Iterable[PlacedNode]) -> Iterator[Finding]:
    """One for each kind of fault, which names the first node that has it."""
    faults: dict[tuple[OperatorUse, _Outline], _Fault | None] = {}
    faulty: dict[_Fault, list[PlacedNode]] = {}
    for placed in nodes:
        if schema := _binding_schema(placed.use):
            outline = _outline(placed.node, schema)
            if (key := (placed.use, outline)) not in faults:
                faults[key] = _outline_fault(outline, schema) or _type_fault(placed, schema)
            if fault := faults[key]:
                faulty.setdefault(fault, []).append(placed)
    for fault, [first, *others] in list(faulty.items())[:MOST_NAMED]:
        more = f", and {len(others)} more like it" if others else ""
        problem = f"ONNX's schema rejects {first.label}{more}: {fault.problem}."
        yield Finding("error", "INVALID_GRAPH", problem, fault.fix)


def _binding_schema(use: OperatorUse) -> defs.OpSchema | None:
    schema = schema_of(use.domain, use.name, use.opset)
    # A newer opset may have changed the operator.
    is_known = schema and (use.opset or 0) <= _NEWEST_OPSETS.get(schema.domain, 0)
    return schema if is_known else None


def _outline(node: NodeProto, schema: defs.OpSchema) -> _Outline:
    # A load drops an attribute that a function's caller leaves out.
    attributes = tuple(
        (text_of(attribute.name), attribute.type)
        for attribute in node.attribute
        if not attribute.ref_attr_name or attribute.name in schema.attributes
    )
    inputs, outputs = tuple(map(bool, node.input)), tuple(map(bool, node.output))
    return _Outline(inputs, outputs, attributes)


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
    for name, kind in outline.attributes:
        attribute = node.attribute.add(name=name, type=kind)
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


def _without_tensor(type_name: str) -> str:
    return type_name[len("tensor(") : -1] if type_name.startswith("tensor(") else type_name
