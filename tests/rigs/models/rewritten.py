"""Models whose weights ONNX Runtime rewrites or packs in some special way.

All have the inputs and outputs of `layers`, so one SDK loads them all.
"""

import numpy as np
from onnx import TensorProto, helper
from onnx.numpy_helper import from_array, to_array

from tests.rigs.models import FLOAT, WIDTH, chain, integers, layers, node, tensor, weight


def _random(name, seed, shape, dtype=np.float32, scale=1.0):
    return from_array((to_array(weight(name, seed, shape)) * scale).astype(dtype), name)


def _convolving(source, result, count):
    names = [f"{result}{index}" for index in range(count + 1)]
    nodes = [
        node("Reshape", [source, "picture"], [names[0]]),
        *(
            node("Conv", [names[i], f"kernel{i}"], [names[i + 1]], pads=[1] * 4)
            for i in range(count)
        ),
        node("Flatten", [names[-1]], [result]),
    ]
    kernels = [weight(f"kernel{i}", i, (WIDTH, WIDTH, 3, 3)) for i in range(count)]
    return nodes, [integers("picture", -1, WIDTH, 1, 1), *kernels]


def _widening(source, result, wide):
    """Every column of the wide weight has a part in the result."""
    nodes = [
        node("MatMul", [source, wide.name], [f"{result}-wide"]),
        node("Reshape", [f"{result}-wide", f"{result}-shape"], [f"{result}-rows"]),
        node("ReduceSum", [f"{result}-rows", f"{result}-axis"], [result], keepdims=0),
    ]
    shape = integers(f"{result}-shape", 0, -1, WIDTH)
    return nodes, [wide, shape, integers(f"{result}-axis", 1)]


def _choosing(results, then, other):
    """It takes `then` for any x but zeros."""
    return [
        node("ReduceMax", ["x"], ["most"], keepdims=0),
        node("Cast", ["most"], ["is_not_zero"], to=TensorProto.BOOL),
        node("If", ["is_not_zero"], results, then_branch=then, else_branch=other),
    ]


def convolutions():
    return chain(*_convolving("x", "y", 12))


def convolutions_in_a_subgraph():
    nodes, weights = _convolving("x", "convolved", 12)
    then = helper.make_graph(nodes, "then", [], [tensor("convolved")], weights)
    other = helper.make_graph([node("Neg", ["x"], ["negated"])], "else", [], [tensor("negated")])
    return chain(_choosing(["y"], then, other))


def halves(count=8, hidden=2048):
    nodes, weights = [node("Cast", ["x"], ["h0"], to=TensorProto.FLOAT16)], []
    for i in range(count):
        shape, scale = ((hidden, WIDTH), 16 / hidden**0.5) if i % 2 else ((WIDTH, hidden), 1)
        weights.append(_random(f"w{i}", i, shape, np.float16, scale))
        nodes.append(node("MatMul", [f"h{i}", f"w{i}"], [f"h{i + 1}"]))
    return chain([*nodes, node("Cast", [f"h{count}"], ["y"], to=FLOAT)], weights)


def tied_embedding():
    nodes = [
        node("ArgMax", ["x"], ["token"], axis=1, keepdims=0),
        node("Gather", ["table", "token"], ["embedded"]),
        node("Transpose", ["table"], ["transposed"]),
    ]
    more, weights = _widening("embedded", "y", weight("transposed", 0, (1, 1)))
    return chain([*nodes, *more], [weight("table", 0, (32768, WIDTH)), *weights[1:]])


def one_large_weight():
    return chain(*_widening("x", "y", weight("w", 0, (WIDTH, 32768))))


def near_twins():
    """Two large and two small weights, each pair the same but for one number near the end."""
    nodes, weights, source = [], [], "x"
    for index, columns in enumerate((8192, 8192, 1024, 1024)):
        values = to_array(_random("", 0, (WIDTH, columns), scale=(WIDTH / columns) ** 0.5)).copy()
        values[-1, -40] += 5 * (index % 2)
        result = "y" if index == 3 else f"h{index}"
        more, own = _widening(source, result, from_array(values, f"w{index}"))
        nodes, weights, source = nodes + more, weights + own, result
    return chain(nodes, weights)


def quantized(hidden=32768):
    nodes, weights, random = [], [], np.random.default_rng(0)
    for source, result, rows, columns in (("x", "h", WIDTH, hidden), ("h", "y", hidden, WIDTH)):
        blocks = (columns, rows // 32)
        weights += [
            from_array(random.integers(0, 256, (*blocks, 16), np.uint8), f"{result}-values"),
            from_array(random.random(blocks, np.float32) / rows, f"{result}-scales"),
        ]
        inputs = [source, f"{result}-values", f"{result}-scales"]
        sizes = {"K": rows, "N": columns, "bits": 4, "block_size": 32, "accuracy_level": 4}
        nodes.append(node("MatMulNBits", inputs, [result], domain="com.microsoft", **sizes))
    return chain(nodes, weights, domains=["com.microsoft"])


def half_scales():
    """Its kernel widens 8 MiB of scales into a buffer, and reads that while it packs."""
    columns, random = 262144, np.random.default_rng(0)
    values = from_array(random.integers(0, 256, (columns, 8, 16), np.uint8), "values")
    scales = from_array((random.random((columns, 8)) / 256).astype(np.float16), "scales")
    sizes = {"K": WIDTH, "N": columns, "bits": 4, "block_size": 32, "accuracy_level": 4}
    sizes["domain"] = "com.microsoft"
    summing, weights = _widening("", "y", values)
    weights.append(from_array(to_array(values)[:WIDTH], "first"))
    weights.append(from_array(to_array(scales)[:WIDTH], "first-scales"))
    nodes = [
        node("Cast", ["x"], ["half"], to=TensorProto.FLOAT16),
        # A lone operator on halves would be turned into one on floats.
        node("MatMulNBits", ["half", "first", "first-scales"], ["g"], **sizes | {"N": WIDTH}),
        node("MatMulNBits", ["g", "values", "scales"], ["h"], **sizes),
        node("Cast", ["h"], ["y-wide"], to=FLOAT),
    ]
    return chain([*nodes, *summing[1:]], [*weights, scales], domains=["com.microsoft"])


def with_strings():
    """The numbers that it adds are stored as long strings, between many short ones."""
    texts = np.array(["0"] * 4096, object)
    texts[5 : 5 + WIDTH] = [f"{index}.{'0' * 40}" for index in range(WIDTH)]
    return _after_layers(
        [
            node("ArgMin", ["x"], ["zero"], axis=1),
            node("Add", ["zero", "at"], ["places"]),
            node("Gather", ["texts", "places"], ["chosen"]),
            node("Cast", ["chosen"], ["numbers"], to=FLOAT),
            node("Add", ["h", "numbers"], ["y"]),
        ],
        [from_array(texts, "texts"), integers("at", *range(5, 261))],
    )


def asking_too_much():
    """A run needs four petabytes."""
    nodes = [
        node("Shape", ["x"], ["shape"]),
        node("Mul", ["shape", "factors"], ["huge"]),
        node("ConstantOfShape", ["huge"], ["zeros"]),
        node("ReduceSum", ["zeros"], ["sum"]),
        node("Add", ["x", "sum"], ["y"]),
    ]
    return chain(nodes, [integers("factors", 2**21, 2**21)])


def many_nodes():
    proto = layers()
    proto.graph.node[-1].output[0] = "n0"
    names = [*(f"n{index}" for index in range(1200)), "y"]
    proto.graph.node.extend(
        node(("Sinh", "Asinh")[i % 2], [names[i]], [names[i + 1]]) for i in range(1200)
    )
    return proto


def _after_layers(nodes, initializers):
    """The nodes make y of h, which is the result of `layers`."""
    proto = layers()
    proto.graph.node[-1].output[0] = "h"
    proto.graph.node.extend(nodes)
    proto.graph.initializer.extend(initializers)
    return proto


def scan_without_shapes():
    """The kernel needs the shape of its body's output, which only inference gives."""
    body = helper.make_graph([node("Neg", ["row"], ["n"])], "body", [tensor("row")], [tensor("n")])
    return _after_layers([node("Scan", ["h"], ["y"], body=body, num_scan_inputs=1)], [])


def loop_without_turns():
    """It adds the width of an empty output, which only inference gives."""
    flag, turn = TensorProto.BOOL, tensor("turn", TensorProto.INT64, [])
    steps = [node("Identity", ["go"], ["again"]), node("Neg", ["x"], ["n"])]
    outputs = [tensor("again", flag, []), tensor("n")]
    body = helper.make_graph(steps, "body", [turn, tensor("go", flag, [])], outputs)
    nodes = [
        node("Loop", ["never", ""], ["none"], body=body),
        node("Shape", ["none"], ["width"], start=-1),
        node("Cast", ["width"], ["added"], to=FLOAT),
        node("Add", ["h", "added"], ["y"]),
    ]
    return _after_layers(nodes, [from_array(np.array(0, np.int64), "never")])


def _reshaping(source, result):
    """Builds the shape [-1, WIDTH] as exporters do, with a new constant for each use."""
    nodes = [
        node("Shape", [source], [f"{result}-shape"]),
        node("ReduceMax", [f"{result}-shape"], [f"{result}-width"], keepdims=0),
        node("Unsqueeze", [f"{result}-width", f"{result}-axes"], [f"{result}-columns"]),
        node("Div", [f"{result}-width", f"{result}-minus"], [f"{result}-any"]),
        node("Unsqueeze", [f"{result}-any", f"{result}-same"], [f"{result}-rows"]),
        node("Unsqueeze", [f"{result}-width", f"{result}-same"], [f"{result}-again"]),
        node("Max", [f"{result}-columns", f"{result}-again"], [f"{result}-most"]),
        node("Concat", [f"{result}-rows", f"{result}-most"], [f"{result}-wanted"], axis=0),
        node("Reshape", [source, f"{result}-wanted"], [result]),
    ]
    minus = from_array(np.array(-WIDTH, np.int64), f"{result}-minus")
    return nodes, [integers(f"{result}-axes", 0), integers(f"{result}-same", 0), minus]


def built_shapes():
    """A branch builds one too, and returns one of two equal constants."""
    inner, constants = _reshaping("outer", "inner")
    inner.append(node("Mul", ["inner", "factor"], ["scaled"]))
    constants += [from_array(np.float32([3]), name) for name in ("factor", "term")]
    then = helper.make_graph(inner, "then", [], [tensor("scaled"), tensor("term")], constants)
    steps = [node("Neg", ["outer"], ["negated"]), node("Abs", ["outer"], ["absolute"])]
    other = helper.make_graph(steps, "else", [], [tensor("negated"), tensor("absolute")])
    outer, constants = _reshaping("h", "outer")
    choice = [*_choosing(["a", "b"], then, other), node("Add", ["a", "b"], ["y"])]
    return _after_layers([*outer, *choice], constants)


def shadowed_constant():
    """ONNX Runtime gives a branch the outer `a` for its own, which equals the `b` that counts."""
    twos = [from_array(np.full(16, 2, np.float32), name) for name in "ab"]
    steps = [node("Neg", ["r"], ["n"]), node("Mul", ["n", "a"], ["t0"])]
    steps.append(node("Mul", ["r", "b"], ["t1"]))
    then = helper.make_graph(steps, "then", [], [tensor("t0"), tensor("t1")], twos)
    steps = [node("Mul", ["r", "a"], ["e0"]), node("Neg", ["r"], ["e1"])]
    other = helper.make_graph(steps, "else", [], [tensor("e0"), tensor("e1")])
    nodes = [
        node("Reshape", ["h", "narrow"], ["r"]),
        *_choosing(["unused", "chosen"], then, other),
        node("Reshape", ["chosen", "wide"], ["y"]),
    ]
    shapes = [integers("narrow", -1, 16), integers("wide", -1, WIDTH)]
    return _after_layers(nodes, [from_array(np.full(16, 100, np.float32), "a"), *shapes])


def ir_version_3():
    """Every initializer is an input too, and the optimizer merges two of them."""
    nodes, constants = _convolving("x", "convolved", 12)
    nodes += [
        node("Reshape", ["convolved", "same picture"], ["again"]),
        node("Relu", ["again"], ["positive"]),
        node("Flatten", ["positive"], ["y"]),
    ]
    constants.append(integers("same picture", -1, WIDTH, 1, 1))
    inputs = [tensor(each.name, each.data_type, each.dims) for each in constants]
    proto = chain(nodes, constants, inputs, opset=9)
    proto.ir_version = 3
    return proto


def mixed():
    """Small, but it leaves every kind of file in the cache."""
    convolving, kernels = _convolving("x", "convolved", 1)
    widening, wide = _widening("convolved", "h", weight("wide", 1, (WIDTH, 7168)))
    last = node("MatMul", ["h", "w"], ["y"])
    return chain([*convolving, *widening, last], [*kernels, *wide, weight("w", 2)])
