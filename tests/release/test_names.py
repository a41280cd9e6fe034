"""Every model and port keeps the name that the release gave it."""

import re
import tomllib
from pathlib import PurePosixPath

import pytest

from sdkgen.codegen import reserved, sdk
from sdkgen.codegen.names import member_identifiers
from sdkgen.model.spec import ModelSpec
from tests.release.listing import RECORDED
from tests.release.sample import text_files

RELEASED = {
    kind: set(words.split())
    for kind, words in tomllib.loads((RECORDED / "reserved_names.toml").read_text()).items()
}
SAMPLE_MODELS = ("net", "scale", "decoder", "containers")
# A class that is nested in one of these is in scope in each model's code.
EXTENDED_BY_MODELS = ("Model", "ModelOutputs", "NativeResource", "OutputSelection")


def model_class(name):
    return sdk.plan_sdk("App", "a.b", {name: ModelSpec("m.onnx", (), ())}).models[0]


def test_the_reserved_words_are_those_of_the_release():
    assert {
        "classes": reserved.CLASSES,
        "swift_classes": reserved.APPLE["swift_classes"],
        "members": reserved.MEMBERS,
        "refused_by_react_native": reserved.REACT_NATIVE["package_classes"],
        "refused_by_ios": reserved.APPLE["system_headers"],
    } == RELEASED


def test_a_model_with_a_reserved_name_gets_a_prefix():
    for name in map(str.upper, RELEASED["classes"]):
        assert model_class(name).name == f"Onnx{name}"


@pytest.mark.parametrize(
    ("wanted", "java", "objc", "swift"),
    [
        ("App", "App", "App", "App"),
        ("Reaper", "OnnxReaper", "AppOnnxReaper", "OnnxReaper"),
        ("Tokenizer", "Tokenizer", "AppTokenizer", "Tokenizer"),
        ("Decoder", "Decoder", "AppDecoder", "OnnxDecoder"),
        ("all-MiniLM-L6-v2", "AllMiniLmL6V2", "AppAllMiniLmL6V2", "AllMiniLmL6V2"),
        ("3d_net", "Onnx3DNet", "AppOnnx3DNet", "Onnx3DNet"),
        ("NSFW", "OnnxNSFW", "AppOnnxNSFW", "OnnxNSFW"),
        ("café", "Cafe", "AppCafe", "Cafe"),
        ("模型", "C98e118e", "AppC98e118e", "C98e118e"),
    ],
)
def test_class_names(wanted, java, objc, swift):
    named = model_class(wanted)

    assert (named.name, named.objc_name, named.swift_name) == (java, objc, swift)


def test_member_names():
    ports = ["input_ids", "473", "new_tokens", "class", "a.b", "aB", "名", "HTTPCode2x"]

    assert member_identifiers(ports, "input") == [
        *("inputIds", "input473", "inputNewTokens", "inputClass"),
        *("aB_2e7336dc", "aB", "input_51a5d681", "httpCode2X"),
    ]


def names_taken_by_the_sdk(files):
    """Those that a model's class, or its file, would collide with in some language."""
    for path, text in files.items():
        file = PurePosixPath(path)
        if file.suffix == ".java" and file.parent.name == "verified":
            yield file.stem
            if file.stem in EXTENDED_BY_MODELS:
                yield from re.findall(r"^ +(?:\w+ )*(?:class|interface|enum) (\w+)", text, re.M)
        elif path == "src/runtime.ts":
            exports = " ".join(re.findall(r"^export .*?;", text, re.M | re.S))
            yield from re.findall(r"\b[A-Z]\w*", exports)
        elif path == "src/tables.ts":
            yield from re.findall(r"^export (?:type|interface) (\w+)", text, re.M)
        elif file.suffix in (".h", ".mm") and file.stem.startswith("Verified"):
            yield file.stem.removeprefix("Verified")
            yield from re.findall(r"(?:@interface |@protocol |ENUM\(\w+, |\(\^)Verified(\w+)", text)
            yield from re.findall(r"NS_SWIFT_NAME\(([A-Z]\w*)\)", text)


def test_no_class_of_the_sdk_has_a_name_that_a_model_can_have(sdks):
    """docs/contributing/extending.md says where a new class can go."""
    targets = ("android", "ios", "jvm", "react-native")
    found = {name for t in targets for name in names_taken_by_the_sdk(text_files(sdks / t))}
    safe = {*RELEASED["classes"], *RELEASED["refused_by_react_native"], "VerifiedPackage"}
    of_models = f"(Onnx)?({'|'.join(SAMPLE_MODELS)})(Inputs|Outputs|SelectedOutputs|Selection)?"
    own = {name for name in found if name.isalnum() and not re.fullmatch(of_models, name, re.I)}

    assert {"Reaper", "Bridge", "ModelError", "TensorData"} <= own
    assert own - safe == set()
