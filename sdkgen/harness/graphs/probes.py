"""Graphs that give a model's inner values as their outputs."""

from collections.abc import Sequence

from onnx import ModelProto, NodeProto, ValueInfoProto, helper

from sdkgen.harness.graphs.dependencies import in_running_order, needed_for, values_read


def probe(model: ModelProto, outputs: Sequence[ValueInfoProto]) -> ModelProto:
    """It takes the same inputs, and has only the nodes and weights that these outputs need."""
    nodes = needed_for(in_running_order(model.graph), (output.name for output in outputs))
    read = {value.name for value in model.graph.input}.union(*map(values_read, nodes))
    derived = ModelProto()
    derived.CopyFrom(model)
    graph = derived.graph
    del graph.node[:], graph.output[:], graph.initializer[:], graph.value_info[:]
    graph.node.extend(nodes)
    graph.output.extend(outputs)
    graph.initializer.extend(item for item in model.graph.initializer if item.name in read)
    # ONNX Runtime cannot infer the types of what a custom operator gives.
    made = {name for node in nodes for name in node.output} - {output.name for output in outputs}
    graph.value_info.extend(value for value in model.graph.value_info if value.name in made)
    return derived


def with_branch_inlined(model: ModelProto, output: str, condition: bool) -> ModelProto:
    """The `If` that gives `output` is replaced by the nodes of the branch that it takes."""
    derived = ModelProto()
    derived.CopyFrom(model)
    nodes: list[NodeProto] = []
    for node in model.graph.node:
        if node.op_type != "If" or output not in node.output:
            nodes.append(node)
            continue
        taken = "then_branch" if condition else "else_branch"
        branch = next(attribute.g for attribute in node.attribute if attribute.name == taken)
        nodes += branch.node
        nodes += [
            helper.make_node("Identity", [inner.name], [outer])
            for inner, outer in zip(branch.output, node.output, strict=True)
            if inner.name != outer
        ]
        derived.graph.initializer.extend(branch.initializer)
    del derived.graph.node[:]
    derived.graph.node.extend(nodes)
    return derived
