"""Nodes that `inspect` refuses or warns of. ONNX Runtime is asked about each one too."""

import numpy as np
import onnxruntime
import pytest
from onnx import AttributeProto, TensorProto, helper
from onnx.numpy_helper import from_array

from sdkgen.inspection.findings import Deployment
from sdkgen.inspection.report import inspect_model
from tests.rigs import models
from tests.rigs.models import node, tensor


def findings(folder, proto, *targets):
    path = models.save(proto, folder / "m.onnx")
    return inspect_model(path, Deployment("1.28.0", targets or ["jvm"])).findings


def session(proto):
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    return onnxruntime.InferenceSession(proto.SerializeToString(), options)


def graph(*nodes, **more):
    constants = {"half": np.ones(2, np.float16), "int": np.int32([0]), "one": np.float32([1])}
    ports = [tensor("x", shape=[1, 1]), tensor("flag", TensorProto.BOOL, [])], [tensor("y")]
    stored = [from_array(value, name) for name, value in constants.items()]
    return models.model(nodes, *ports, stored, **more)


def in_branches(inner):
    branch = helper.make_graph([inner], "branch", [], [tensor(inner.output[0])])
    return node("If", ["flag"], ["y"], then_branch=branch, else_branch=branch)


def calling(inner, **reference):
    for name, kind in reference.items():
        inner.attribute.append(helper.make_attribute_ref(name, kind))
    opsets = [helper.make_opsetid("", 21)]
    function = helper.make_function("local", "F", ["x"], ["y"], [inner], opsets, list(reference))
    return graph(node("F", ["x"], ["y"], domain="local"), domains=["local"], functions=[function])


def with_attributes(item, *more):
    item.attribute.extend(helper.make_attribute(*pair) for pair in more)
    return item


INVALID = {
    "it makes float16, and the model declares that value as float": graph(
        node("Cast", ["x"], ["y"], to=TensorProto.FLOAT16)
    ),
    "More than one node produces 'y'": graph(node("Neg", ["x"], ["y"]), node("Abs", ["x"], ["y"])),
    "Resize node that makes 'y': it does not define Resize on float16 as the input scales": graph(
        node("Resize", ["x", "", "half"], ["y"]), opset=13
    ),
    "node 'flat': it does not define Reshape on int32 as the input shape": graph(
        node("Reshape", ["x", "int"], ["y"], "flat")
    ),
    "ArgMax on float as the output reduced": graph(node("ArgMax", ["x"], ["y"])),
    "Sum on float with float16": graph(node("Sum", ["x", "one", "half"], ["y"])),
    "Mul on float with int32": graph(
        node("Split", ["x"], ["a", "b"], num_outputs=2), node("Mul", ["b", "int"], ["y"])
    ),
    "'axis' is missing": graph(node("Concat", ["x", "x"], ["y"])),
    "attribute: axes": graph(node("Squeeze", ["x"], ["y"], axes=[0])),
    "attribute type": graph(node("LeakyRelu", ["x"], ["y"], alpha=1)),
    "multiple times": graph(
        with_attributes(node("Elu", ["x"], ["y"]), ("alpha", 1.0), ("alpha", 2.0))
    ),
    "input size 3": graph(node("Add", ["x", "x", "x"], ["y"])),
    "output size 2": graph(node("Neg", ["x"], ["y", "z"])),
    "input 1 is marked single": graph(node("Add", ["x", ""], ["y"])),
    "'else_branch' is missing": graph(
        node(
            "If", ["flag"], ["y"], then_branch=in_branches(node("Neg", ["x"], ["n"])).attribute[0].g
        )
    ),
    "'n' (in a subgraph of If), and 1 more like it": graph(in_branches(node("Add", ["x"], ["n"]))),
    "'y' (in the function F)": calling(node("Neg", ["x"], ["y"], axis=1)),
}


@pytest.mark.parametrize("message", INVALID)
def test_a_node_that_its_schema_rejects_is_named(tmp_path, message):
    [problem] = [f.problem for f in findings(tmp_path, INVALID[message]) if "INVALID" in f.code]

    assert message in problem
    with pytest.raises(Exception, match="ONNXRuntimeError"):
        session(INVALID[message])


VALID = {
    "unchecked attribute": graph(node("LayerNormalization", ["x", "one"], ["y"], mine=1)),
    "internal attribute": graph(node("Neg", ["x"], ["y"], __mine=1)),
    "attribute of a constant": graph(
        with_attributes(node("Constant", [], ["y"], value_floats=[1.0]), ("mine", 1))
    ),
    "attribute that the caller leaves out": calling(
        node("Elu", ["x"], ["y"]), alpha=AttributeProto.FLOAT
    ),
    "unknown attribute that the caller leaves out": calling(
        node("Neg", ["x"], ["y"]), mine=AttributeProto.FLOAT
    ),
    "outer name": graph(in_branches(node("Neg", ["x"], ["n"]))),
    "operator of the runtime alone": graph(
        node("LayerNormalization", ["x", "one"], ["y"]), opset=9
    ),
}


@pytest.mark.parametrize("oddity", VALID)
def test_an_odd_node_that_loads_is_not_refused(tmp_path, oddity):
    session(VALID[oddity])

    assert findings(tmp_path, VALID[oddity]) == ()


def test_a_node_of_an_opset_that_onnx_does_not_know_is_not_judged(tmp_path):
    proto = graph(node("Neg", ["x"], ["y"], new=1), opset=99)

    assert [finding.code for finding in findings(tmp_path, proto)] == ["OPSET"]


def normalizer(**attributes):
    text, words = tensor("text", TensorProto.STRING, [2]), tensor("words", TensorProto.STRING)
    normalize = node("StringNormalizer", ["text"], ["words"], **attributes)
    return models.model([normalize], [text], [words])


def test_the_default_locale_is_named_and_its_fix_runs(tmp_path):
    [finding] = findings(tmp_path, normalizer(case_change_action="LOWER"), "android")
    mended = normalizer(case_change_action="LOWER", locale="C")

    assert (finding.severity, finding.code) == ("warning", "NEEDS_LOCALE")
    assert "en_US.UTF-8 is needed by the StringNormalizer node that makes 'words'" in str(finding)
    assert 'locale = "C"' in finding.fix
    assert findings(tmp_path, mended, "android", "ios") == ()
    assert session(mended).run(None, {"text": ["A", "b"]})[0].tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("locale", "target", "severities"),
    [
        ("tr_TR.UTF-8", "android", ["error"]),
        ("tr_TR.UTF-8", "jvm", ["warning"]),
        ("C.UTF-8", "android", []),
        ("C.UTF-8", "ios", ["warning"]),
    ],
)
def test_a_named_locale_is_held_against_the_targets(tmp_path, locale, target, severities):
    found = findings(tmp_path, normalizer(case_change_action="UPPER", locale=locale), target)

    assert [finding.severity for finding in found] == severities


def test_stopwords_that_heed_case_need_a_locale_only_on_earlier_runtimes(tmp_path):
    proto = normalizer(is_case_sensitive=1, stopwords=["a"], locale="absent")
    path = models.save(proto, tmp_path / "m.onnx")

    assert session(proto).run(None, {"text": ["a", "b"]})[0].tolist() == ["b"]
    assert inspect_model(path, Deployment("1.27.0", ["android"])).ok
    assert not inspect_model(path, Deployment("1.26.0", ["android"])).ok
