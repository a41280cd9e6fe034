"""Models on which a careless comparison passes other weights, or fails the right ones.

Where one takes a seed, another seed gives the same graph with other weights.
"""

import numpy as np
from onnx import TensorProto, helper
from onnx.numpy_helper import from_array, to_array

from tests.rigs.models import FLOAT, INT64, model, node, tensor, weight

_WIDTH = 64


def _of_x(nodes, weights=(), y=None, **more):
    return model(nodes, [tensor("x", shape=[1, _WIDTH])], y or [tensor("y")], weights, **more)


def _square(seed, name="w"):
    return weight(name, seed, (_WIDTH, _WIDTH))


def _number(name, value, dtype=np.float32):
    return from_array(np.array(value, dtype), name)


def tiny_outputs(seed=0):
    """Each probability is about 0.00003."""
    nodes = [
        node("MatMul", ["x", "w"], ["scores"]),
        node("Mul", ["scores", "tenth"], ["flat"]),
        node("Softmax", ["flat"], ["y"]),
    ]
    return _of_x(nodes, [weight("w", seed, (_WIDTH, 32000)), _number("tenth", 0.1)])


def logarithm(seed=0):
    """One negative input makes every output NaN."""
    return _of_x(
        [node("Log", ["x"], ["log"]), node("MatMul", ["log", "w"], ["y"])], [_square(seed)]
    )


def always_nan():
    nodes = [
        node("Abs", ["x"], ["size"]),
        node("Neg", ["size"], ["negative"]),
        node("Sqrt", ["negative"], ["root"]),
        node("MatMul", ["root", "w"], ["y"]),
    ]
    return _of_x(nodes, [_square(0)])


def detector():
    """It finds nothing, beside an output that does change."""
    nodes = [
        node("MatMul", ["x", "w"], ["scores"]),
        node("Greater", ["scores", "threshold"], ["is_found"]),
        node("NonZero", ["is_found"], ["found"]),
        node("Neg", ["x"], ["y"]),
    ]
    outputs = [tensor("found", INT64), tensor("y")]
    return _of_x(nodes, [_square(0), _number("threshold", 1e9)], outputs)


def saturated():
    nodes = [
        node("MatMul", ["x", "w"], ["scores"]),
        node("Add", ["scores", "huge"], ["large"]),
        node("Tanh", ["large"], ["y"]),
    ]
    return _of_x(nodes, [_square(0), _number("huge", 1e6)])


def noisy(seed=0):
    nodes = [
        node("MatMul", ["x", "w"], ["clean"]),
        node("RandomNormalLike", ["clean"], ["noise"]),
        node("Add", ["clean", "noise"], ["y"]),
    ]
    return _of_x(nodes, [_square(seed)])


def sampling(seed=0):
    """The seed changes how sure the model is, and never its likeliest class."""
    nodes = [node("Mul", ["x", "w"], ["logits"]), node("Multinomial", ["logits"], ["y"])]
    weights = [_number("w", np.full(_WIDTH, 1 + seed))]
    return _of_x(nodes, weights, [tensor("y", TensorProto.INT32)])


def dropping(seed=0):
    """A dropout that is written out. Only the weights behind its mask change."""
    nodes = [
        node("MatMul", ["x", "w"], ["hidden"]),
        node("RandomUniformLike", ["hidden"], ["noise"]),
        node("Less", ["noise", "half"], ["is_kept"]),
        node("Where", ["is_kept", "hidden", "x"], ["y"]),
    ]
    return _of_x(nodes, [_square(seed), _number("half", 0.5)], opset=9)


def drawing(seed=0):
    """It has no input. The seed only reorders rows, which noise of one value would not show."""
    rows = np.roll(to_array(_square(0)), seed, axis=0)
    nodes = [node("RandomNormal", [], ["z"], shape=[1, _WIDTH]), node("MatMul", ["z", "w"], ["y"])]
    return model(nodes, [], [tensor("y")], [from_array(rows, "w")])


def constant_class(has_own_weights):
    """Its class never changes, and its scores do."""
    nodes = [
        node("MatMul", ["x", "w"], ["mixed"]),
        node("Add", ["mixed", "bias"], ["y"]),
        node("Add", ["y", "bias"], ["other"]),
        node("ArgMax", ["other" if has_own_weights else "y"], ["label"], axis=1),
    ]
    weights = [_square(0), _number("bias", (np.arange(_WIDTH) == 7) * 1e4)]
    return _of_x(nodes, weights, [tensor("y"), tensor("label", INT64)])


def coin():
    """Two runs agree half the time."""
    ends = [tensor("x", shape=[1, 2])], [tensor("y", TensorProto.INT32, [1, 1])]
    return model([node("Multinomial", ["x"], ["y"])], *ends)


def every_random_operator():
    """In the graph, in a subgraph and in a function. Only `plain` does not depend on one."""
    uniform = node("RandomUniformLike", ["a"], ["b"], low=1.0, high=2.0)
    opsets = [helper.make_opsetid("", 21)]
    function = helper.make_function("own", "Draw", ["a"], ["b"], [uniform], opsets)
    normal = node("RandomNormal", [], ["drawn"], shape=[3], seed=1.0)
    branch = helper.make_graph([normal], "branch", [], [tensor("drawn")])
    nodes = [
        node("Draw", ["x"], ["called"], domain="own"),
        node("If", ["yes"], ["branched"], then_branch=branch, else_branch=branch),
        node("RandomUniform", [], ["uniform"], shape=[4]),
        node("Sigmoid", ["x"], ["odds"]),
        node("Bernoulli", ["odds"], ["flips"], dtype=INT64),
        node("Dropout", ["x", "half", "yes"], ["dropped"]),
        node("Dropout", ["x", "half", "no"], ["plain"]),
    ]
    floats = map(tensor, ("called", "branched", "uniform", "dropped", "plain"))
    constants = [_number("yes", True, bool), _number("no", False, bool), _number("half", 0.5)]
    outputs = [*floats, tensor("flips", INT64)]
    return _of_x(nodes, constants, outputs, domains=["own"], functions=[function])


def halves_with_layer_norm():
    """ONNX Runtime 1.24 refuses it at the highest level of optimization alone."""
    random = np.random.default_rng(0)
    values = {"table": random.random((100, _WIDTH)), "w": np.eye(_WIDTH), "two": 2, "tiny": 1e-4}
    nodes = [node("Gather", ["table", "ids"], ["0/out"])]
    for layer in (1, 2):
        values |= {f"{layer}/{name}": random.random(_WIDTH) for name in ("gain", "bias")}
        steps = [
            ("MatMul", "in w", "mixed"),
            ("Add", "mixed in", "sum"),
            ("ReduceMean", "sum", "mean"),
            ("Sub", "sum mean", "centred"),
            ("Pow", "centred two", "squares"),
            ("ReduceMean", "squares", "variance"),
            ("Add", "variance tiny", "safe"),
            ("Sqrt", "safe", "deviation"),
            ("Div", "centred deviation", "normal"),
            ("Mul", "normal gain", "scaled"),
            ("Add", "scaled bias", "out"),
        ]
        shared = {"in": f"{layer - 1}/out", "w": "w", "two": "two", "tiny": "tiny"}
        for operator, inputs, output in steps:
            names = [shared.get(name, f"{layer}/{name}") for name in inputs.split()]
            axes = {"axes": [-1]} if operator == "ReduceMean" else {}
            nodes.append(node(operator, names, [f"{layer}/{output}"], **axes))
    nodes.append(node("Cast", ["2/out"], ["y"], to=FLOAT))
    weights = [_number(name, value, np.float16) for name, value in values.items()]
    ends = [tensor("ids", INT64, ["b", "s"])], [tensor("y", FLOAT, ["b", "s", _WIDTH])]
    return model(nodes, *ends, weights, opset=14)


def two_heads(seed=0):
    """Two inputs and two outputs, all of one type and shape."""
    nodes = [
        node("MatMul", ["a", "w"], ["first"], name="mix"),
        node("Add", ["first", "b"], ["second"], name="add"),
    ]
    a, b, first, second = (
        tensor(n, shape=["batch", _WIDTH]) for n in ("a", "b", "first", "second")
    )
    return model(nodes, [a, b], [first, second], [_square(seed)])


def branching(seed=0):
    """The seed changes the second weight of the branch that is taken."""
    steps = [
        node("MatMul", ["x", "w0"], ["hidden"], name="before"),
        node("MatMul", ["hidden", "w1"], ["mixed"], name="changed"),
        node("Tanh", ["mixed"], ["taken"], name="after"),
    ]
    weights = [_square(0, "w0"), _square(1 + seed, "w1")]
    taken = helper.make_graph(steps, "else", [], [tensor("taken")], weights)
    other = helper.make_graph([node("Neg", ["x"], ["negated"])], "then", [], [tensor("negated")])
    choice = node("If", ["use_cache_branch"], ["y"], then_branch=other, else_branch=taken)
    inputs = [tensor("x", shape=[1, _WIDTH]), tensor("use_cache_branch", TensorProto.BOOL, [1])]
    return model([choice], inputs, [tensor("y")])
