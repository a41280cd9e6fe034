import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sdkgen.codegen import reserved
from sdkgen.codegen.members import members_of
from sdkgen.codegen.names import member_identifiers
from sdkgen.codegen.sdk import plan_sdk
from sdkgen.errors import BadInputError
from sdkgen.model.spec import ModelSpec, Port, TensorType
from sdkgen.schema.element_types import BY_NAME

SPEC = ModelSpec("m.onnx", (), ())
names = st.lists(st.text() | st.from_regex(r"[abAB01._]{1,4}", fullmatch=True), unique=True)


def ports(*port_names, element="float32"):
    return [Port(name, TensorType(BY_NAME[element], None)) for name in port_names]


@pytest.mark.parametrize(
    ("name", "identifier"),
    [
        ("input_ids", "inputIds"),
        ("serving_default/Conv2D:0", "servingDefaultConv2D0"),
        ("HTTPStatus", "httpStatus"),
        ("entrée", "entree"),
        ("class", "inputClass"),
        ("473", "input473"),
        ("new_tokens", "inputNewTokens"),
        ("newest", "newest"),
    ],
)
def test_identifiers_read_well(name, identifier):
    assert member_identifiers([name], "input") == [identifier]


@given(names)
def test_identifiers_are_valid_distinct_and_independent_of_order(port_names):
    identifiers = member_identifiers(port_names, "output")

    assert len(set(identifiers)) == len(port_names)
    assert all(re.fullmatch(r"[a-z]\w*", word, re.ASCII) for word in identifiers)
    assert not reserved.MEMBERS.intersection(identifiers)
    assert member_identifiers(port_names[::-1], "output") == identifiers[::-1]


def test_numbered_ports_become_a_group_in_index_order():
    found = members_of(ports("past.1.key", "ids", "past.0.key"), "input")

    assert [(m.identifier, m.first, [p.name for p in m.ports]) for m in found] == [
        ("pastKey", 0, ["past.0.key", "past.1.key"]),
        ("ids", 2, ["ids"]),
    ]


@pytest.mark.parametrize(
    "unrelated",
    [
        ports("input_0", "input_1"),
        ports("input.1", "input.2"),
        ports("a.0", "a.2"),
        ports("a.0") + ports("a.1", element="int64"),
    ],
)
def test_other_numbered_ports_stay_single(unrelated):
    assert len(members_of(unrelated, "input")) == 2


@pytest.mark.parametrize(
    ("wanted", "name"),
    [
        ("MiniLM", "MiniLM"),
        ("all-MiniLM-L6", "AllMiniLmL6"),
        ("model", "OnnxModel"),
        ("3d", "Onnx3D"),
    ],
)
def test_class_names(wanted, name):
    assert plan_sdk(wanted, "a.b", {wanted: SPEC}).models[0].name == name


def test_a_class_does_not_hide_swifts_own_decoder():
    [model] = plan_sdk("T5", "a.b", {"Decoder": SPEC}).models

    assert (model.name, model.objc_name, model.swift_name) == (
        "Decoder",
        "T5Decoder",
        "OnnxDecoder",
    )


@pytest.mark.parametrize("pair", [("Net", "NET"), ("Net", "NetInputs")])
def test_models_whose_classes_would_collide_are_refused(pair):
    with pytest.raises(BadInputError, match="would share a class name"):
        plan_sdk("Sdk", "a.b", dict.fromkeys(pair, SPEC))


@pytest.mark.parametrize(
    "package", ["example", "com.1st", "com..a", "com.new.a", "java.a", "a.b\n"]
)
def test_a_bad_package_is_refused(package):
    with pytest.raises(BadInputError, match="not a package"):
        plan_sdk("Net", package, {})
