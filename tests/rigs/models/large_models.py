"""Models that are large in one way each. Every function writes one into a folder."""

from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from sdkgen.model.skeleton import point_at
from sdkgen.sizes import MIB
from tests.rigs.models import FLOAT, INT64, model, node, save, tensor


def _saved(folder, *parts, **more) -> Path:
    return save(model(*parts, **more), folder / "model.onnx")


def with_nodes(folder: Path, count: int) -> Path:
    """A chain of named nodes, every other one with a constant of its own."""
    names = ["x", *(f"/layer.{i}/output" for i in range(1, count)), "y"]
    constants = [
        numpy_helper.from_array(np.float32([i / count]), f"c{i}") for i in range(0, count, 2)
    ]
    nodes = [
        node("Neg", [names[i]], [names[i + 1]], f"/layer.{i}/Neg")
        if i % 2
        else node("Add", [names[i], f"c{i}"], [names[i + 1]], f"/layer.{i}/Add")
        for i in range(count)
    ]
    return _saved(folder, nodes, [tensor("x", shape=[4])], [tensor("y", shape=[4])], constants)


def with_ports(folder: Path, count: int) -> Path:
    """That many inputs and as many outputs. None form a group, and each has a symbol of its own."""
    inputs = [tensor(f"in{i}", shape=[f"size{i}"]) for i in range(count)]
    outputs = [tensor(f"out{i}", shape=[f"size{i}"]) for i in range(count)]
    nodes = [node("Neg", [x.name], [y.name]) for x, y in zip(inputs, outputs, strict=True)]
    return _saved(folder, nodes, inputs, outputs)


def with_sparse_weights(folder: Path, count: int, size: int = 10 * MIB) -> Path:
    """`count` tables in a sparse file. `y` is the sum of one row of each, by the index `row`.

    The last rows of a hundred tables or so hold the table's number, and the rest is zeros.
    """
    folder.mkdir(parents=True, exist_ok=True)
    tables = [
        TensorProto(name=f"t{i}", data_type=FLOAT, dims=[size // 16, 4]) for i in range(count)
    ]
    with (folder / "tables.bin").open("wb") as file:
        file.truncate(count * size)
        for i, table in enumerate(tables):
            point_at(table, {"location": "tables.bin"}, i * size, size)
        for i in marked_tables(count):
            file.seek((i + 1) * size - 16)
            file.write(np.full(4, i, np.float32))
    nodes = [node("Gather", [table.name, "row"], [f"r{i}"]) for i, table in enumerate(tables)]
    nodes.append(node("Sum", [f"r{i}" for i in range(count)], ["y"]))
    return _saved(folder, nodes, [tensor("row", INT64, [1])], [tensor("y", shape=[1, 4])], tables)


def marked_tables(count: int) -> range:
    return range(count - 1, -1, -max(1, count // 100))


def with_trees(folder: Path, count: int) -> Path:
    """A tree ensemble of stumps, which stores about 30 fields for each. `y` counts them."""
    trees = np.arange(count)
    ensemble = helper.make_node(
        "TreeEnsembleRegressor",
        ["x"],
        ["y"],
        domain="ai.onnx.ml",
        n_targets=1,
        nodes_treeids=trees.repeat(3).tolist(),
        nodes_nodeids=[0, 1, 2] * count,
        nodes_featureids=[0] * 3 * count,
        nodes_modes=["BRANCH_LEQ", "LEAF", "LEAF"] * count,
        nodes_values=[0.0] * 3 * count,
        nodes_truenodeids=[1, 0, 0] * count,
        nodes_falsenodeids=[2, 0, 0] * count,
        target_treeids=trees.repeat(2).tolist(),
        target_nodeids=[1, 2] * count,
        target_ids=[0, 0] * count,
        target_weights=[-1.0, 1.0] * count,
    )
    x, y = (tensor(name, shape=[1, 1]) for name in "xy")
    return _saved(folder, [ensemble], [x], [y], domains=["ai.onnx.ml"])


def with_vocabulary(folder: Path, count: int) -> Path:
    """From a number to its word."""
    words = [f"word{i}" for i in range(count)]
    mapper = node(
        "CategoryMapper",
        ["x"],
        ["y"],
        domain="ai.onnx.ml",
        cats_strings=words,
        cats_int64s=range(count),
    )
    x, y = tensor("x", INT64, [1]), tensor("y", TensorProto.STRING, [1])
    return _saved(folder, [mapper], [x], [y], domains=["ai.onnx.ml"])
