import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from sdkgen.inspection.runtimes import runtimes_from
from tests.rigs import models
from tests.rigs.models import node, tensor


@pytest.fixture
def inspect(sdkgen):
    """The report on a model, or on m.onnx as it lies."""

    def run(proto, *options, exit_code=0):
        if proto is not None:
            models.save(proto, Path("m.onnx"))
        output = sdkgen("inspect", "m.onnx", "--json", "-", *options, exit_code=exit_code)
        return json.loads(output)["models"][0]

    return run


def told(report, severity=None):
    found = (item for item in report["findings"] if severity in (None, item["severity"]))
    return {item["code"]: f"{item['problem']} {item['fix']}" for item in found}


def unary(operator, element=TensorProto.FLOAT, *, domain="", **more):
    x, y = (tensor(name, element, [4]) for name in "xy")
    nodes = [node(operator, ["x"], ["y"], domain=domain)]
    return models.model(nodes, [x], [y], domains=[domain] if domain else [], **more)


def with_external_weights(sizes):
    """`sizes` maps file names to bytes. No file is written."""
    proto = unary("Relu")
    for name, size in sizes.items():
        weight = proto.graph.initializer.add(name=name, data_type=TensorProto.UINT8, dims=[size])
        weight.data_location = TensorProto.EXTERNAL
        weight.external_data.add(key="location", value=name)
    return proto


def test_it_shows_the_signature_operators_and_weights(sdkgen, inspect):
    report = inspect(models.layers(3))

    assert report["inputs"] == [{"name": "x", "type": "float32[batch, 256]", "optional": False}]
    assert report["operators"] == {"MatMul": 3}
    assert report["weights"]["bytes_by_type"] == {"float32": 3 * 256 * 256 * 4}
    assert report["files"] == {"m.onnx": Path("m.onnx").stat().st_size}
    text = sdkgen("inspect", "m.onnx")
    assert "y: float32[batch, 256]" in text
    assert "MatMul(3)" in text
    assert "768.0 KiB of 768.0 KiB (100.0%) in mapped mode" in text


def test_every_problem_is_reported_at_once_and_generate_refuses_them_all(sdkgen, inspect):
    proto = with_external_weights({"gone.bin": 5000, "short.bin": 5000})
    Path("short.bin").write_bytes(bytes(4999))
    proto.ir_version, proto.opset_import[0].version = 11, 23
    proto.opset_import.add(domain="com.microsoft.nchwc", version=1)
    proto.graph.input.append(tensor("wide", TensorProto.DOUBLE, [1]))
    proto.graph.input.append(tensor("complex", TensorProto.COMPLEX64, [1]))
    proto.graph.node.append(node("Erf", ["wide"], ["a"]))
    proto.graph.node.append(node("ReorderInput", ["x"], ["b"], domain="com.microsoft.nchwc"))

    errors = told(inspect(proto, "--runtime", "1.22.0", exit_code=1), "error")

    assert errors.keys() == {
        *("WEIGHTS_MISSING", "WEIGHTS_TRUNCATED", "UNSUPPORTED_TYPE", "X86_ONLY_OPERATOR"),
        *("IR_VERSION", "OPSET", "NO_KERNEL"),
    }
    assert "IR version 11, and ONNX Runtime 1.22.0 reads up to 10" in errors["IR_VERSION"]
    assert "opset 23 of ai.onnx, and ONNX Runtime 1.22.0 runs up to 22" in errors["OPSET"]
    assert "Set the runtime to 1.23 or later" in errors["OPSET"]
    assert "4999 bytes and the model needs 5000" in errors["WEIGHTS_TRUNCATED"]
    assert "Erf on double" in errors["NO_KERNEL"]
    arguments = ["m.onnx", "--name", "N", "--package", "a.b", "-o", "out", "--runtime", "1.22.0"]
    refusal = sdkgen("generate", *arguments, exit_code=2)
    assert all(f"{message} [{code}]" in refusal for code, message in errors.items())
    assert not Path("out").exists()


def hidden(inner, place):
    """A model whose only node of interest lies inside a subgraph, a function, or both."""
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid(inner.domain or "other", 1)]
    body, functions = inner, []
    if "subgraph" in place:
        branch = helper.make_graph([inner], "branch", [], [onnx.ValueInfoProto(name="y")])
        body = node("If", ["flag"], ["y"], then_branch=branch, else_branch=branch)
    if "function" in place:
        functions = [helper.make_function("local", "Block", ["x", "flag"], ["y"], [body], opsets)]
        body = node("Block", ["x", "flag"], ["y"], domain="local")
    inputs = [tensor("x", TensorProto.DOUBLE, [4]), tensor("flag", TensorProto.BOOL, [])]
    domains = ["local", opsets[1].domain]
    outputs = [tensor("y", TensorProto.DOUBLE, [4])]
    return models.model([body], inputs, outputs, domains=domains, functions=functions)


@pytest.mark.parametrize("place", ["subgraph", "function", "subgraph in a function"])
@pytest.mark.parametrize(
    ("domain", "operator", "code", "exit_code"),
    [
        ("test.custom", "Triple", "CUSTOM_OPERATOR", 0),
        ("ai.onnx.contrib", "StringUpper", "CUSTOM_OPERATOR", 0),
        ("com.microsoft.nchwc", "MaxPool", "X86_ONLY_OPERATOR", 1),
        ("com.microsoft", "NhwcConv", "NO_KERNEL", 1),
        ("", "Erf", "NO_KERNEL", 1),
    ],
)
def test_operators_are_named_at_generation_wherever_they_hide(
    sdkgen, place, domain, operator, code, exit_code
):
    models.save(hidden(node(operator, ["x"], ["y"], domain=domain), place), Path("m.onnx"))

    flags = ["--name", "N", "--package", "a.b", "-o", "out", "--target", "android"]
    output = sdkgen("generate", "m.onnx", *flags, exit_code=2 * exit_code)

    where = "the function Block" if "function" in place else "a subgraph of If"
    assert f"{operator} (in {where})" in output
    assert f"[{code}]" in output


def test_a_function_that_nobody_calls_or_that_calls_itself_is_no_problem(inspect):
    proto = hidden(node("Block", ["x", "flag"], ["y"], domain="local"), "function")
    proto.functions.append(
        helper.make_function("local", "Unused", [], [], [node("No", [], [])], [])
    )

    assert not told(inspect(proto))


def test_a_kernel_that_a_later_runtime_has_is_offered(inspect):
    weight = numpy_helper.from_array(np.ones((1, 1, 1, 1), np.int8), "w")
    ports = [tensor("x", TensorProto.UINT8, [1, 1, 2, 2])], [tensor("y", TensorProto.INT32)]
    proto = models.model([node("ConvInteger", ["x", "w"], ["y"])], *ports, [weight])

    message = told(inspect(proto, "--runtime", "1.23.0", exit_code=1))["NO_KERNEL"]

    assert "ConvInteger on int8. Set the runtime to 1.24 or later" in message
    assert not told(inspect(proto))


def test_types_are_followed_through_casts(inspect):
    nodes = [
        node("Cast", ["x"], ["a"], to=TensorProto.DOUBLE),
        node("Neg", ["a"], ["b"]),
        node("Erf", ["b"], ["c"]),
        node("Cast", ["c"], ["y"], to=TensorProto.FLOAT),
    ]

    assert "Erf on double" in told(inspect(models.chain(nodes), exit_code=1))["NO_KERNEL"]
    assert not told(inspect(unary("Erf", TensorProto.FLOAT16)))


def test_the_ort_format_is_checked_for_x86_operators(sdkgen, tmp_path):
    ports = [tensor("x", shape=[1, 32, 8, 8])], [tensor("y")]
    weights = [models.weight("w", 0, (32, 32, 3, 3))]
    proto = models.model([node("Conv", ["x", "w"], ["y"])], *ports, weights)
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath, options.log_severity_level = "m.ort", 3
    onnxruntime.InferenceSession(proto.SerializeToString(), options)

    assert "com.microsoft.nchwc.Conv" in sdkgen("inspect", "m.ort", exit_code=1)
    assert "warning" in sdkgen("inspect", "m.ort", "--target", "jvm")
    assert "MatMul(8)" in sdkgen("inspect", models.in_ort_format(tmp_path))


def test_float8_is_refused_for_android_alone_unless_allowed(inspect):
    proto = unary("Identity", TensorProto.FLOAT8E4M3FN)

    assert "float8e4m3fn" in told(inspect(proto, exit_code=1))["TYPE_NOT_ON_ANDROID"]
    assert not told(inspect(proto, "--target", "ios"))
    assert not told(inspect(proto, "--allow", "TYPE_NOT_ON_ANDROID"))


@pytest.mark.parametrize(
    ("size", "codes", "play_fix"),
    [
        (499 * 10**6, set(), ""),
        (501 * 10**6, {"PLAY_SIZE"}, "install-time asset pack"),
        (16 * 10**8, {"PLAY_SIZE", "ADDRESS_SPACE"}, "--max-file-size"),
        (5 * 10**9, {"PLAY_SIZE", "ADDRESS_SPACE", "APP_STORE_SIZE"}, "Download it"),
    ],
)
def test_sizes_are_held_against_the_stores_and_ios(inspect, size, codes, play_fix):
    with Path("w.bin").open("wb") as sparse:
        sparse.truncate(size)

    found = told(inspect(with_external_weights({"w.bin": size})))

    assert found.keys() == codes
    assert play_fix in found.get("PLAY_SIZE", "")
    assert not told(inspect(None, "--target", "jvm"))


def test_the_projects_options_change_what_is_found(inspect):
    with Path("w.bin").open("wb") as sparse:
        sparse.truncate(2**31)
    proto = with_external_weights({"w.bin": 2**31})
    proto.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "length"
    proto.graph.initializer[0].dims[:] = [4, 2**29]
    proto.graph.input.append(tensor("bytes", TensorProto.UINT8, [1, 4]))
    proto.graph.node.append(node("MatMulInteger", ["bytes", "w.bin"], ["product"]))
    options = 'targets = "ios"\n[models.M]\npath = "m.onnx"\noptions.providers = "coreml"\n'

    assert "fix length with the option" in told(inspect(proto), "note")["DYNAMIC_SHAPE"]
    Path("sdkgen.toml").write_text(options)
    assert {"DYNAMIC_SHAPE", "PRIVATE_MEMORY"} <= told(inspect(None), "warning").keys()
    Path("sdkgen.toml").write_text(f"{options}options.dimensions.length = 4\n")
    assert "DYNAMIC_SHAPE" not in told(inspect(None))
    for provider, is_on_heap in (("xnnpack", True), ("cpu", False)):
        Path("sdkgen.toml").write_text(options.replace("coreml", provider))
        assert ("PRIVATE_MEMORY" in told(inspect(None))) == is_on_heap


def test_weights_that_cannot_be_mapped_are_named(inspect):
    proto = unary("Relu")
    proto.graph.initializer.append(helper.make_tensor("w", TensorProto.INT64, [2**21], [0] * 2**21))

    assert "16.0 MiB" in told(inspect(proto))["NOT_MAPPED"]


def test_a_runtime_newer_than_the_table_is_said_to_be_unchecked(inspect):
    assert told(inspect(unary("Relu", opset=99), "--runtime", "2.0.0")).keys() == {
        "UNKNOWN_RUNTIME",
        "NO_SWIFT_PACKAGE",
        "NO_POD",
    }


def test_the_table_knows_the_locked_runtime():
    assert onnxruntime.__version__.startswith(runtimes_from(onnxruntime.__version__)[0].release)


def test_names_in_a_model_cannot_drive_the_terminal(sdkgen):
    models.save(unary("\x1b[2J", domain="\x1b[31m"), Path("m.onnx"))

    assert "\x1b" not in sdkgen("inspect", "m.onnx")


def test_the_operator_list_has_what_a_load_fuses_and_onnx_runtimes_build_reads_it(sdkgen):
    from onnxruntime.tools.reduced_build_config_parser import parse_config

    nodes = [node("Gemm", ["x", "w"], ["h"]), node("Relu", ["h"], ["y"])]
    models.save(models.chain(nodes, [models.weight("w", 0)]), Path("a.onnx"))
    models.save(unary("HardSwish", opset=14), Path("b.onnx"))
    models.save(models.custom_operator(), Path("c.onnx"))

    flags = ["--operators", "list", "--runtime", onnxruntime.__version__]
    output = sdkgen("inspect", "a.onnx", "b.onnx", "c.onnx", *flags)

    assert parse_config("list")[0] == {
        "ai.onnx": {14: {"HardSigmoid", "HardSwish", "Mul"}, 21: {"Gemm", "Relu"}},
        "com.microsoft": {1: {"FusedGemm"}},
        "test.custom": {1: {"Triple"}},
    }
    assert "lacks what a load would fuse in c.onnx" in output


def short_weight():
    proto = models.layers(1)
    proto.graph.initializer[0].raw_data = bytes(8000)
    return proto


@pytest.mark.parametrize(
    ("proto", "message"),
    [
        (short_weight(), "fewer bytes than their shapes need: 'w0'"),
        (models.chain([node("Add", ["x", "ghost"], ["y"])]), "produces 'ghost'"),
        (models.chain([node("Neg", ["x"], ["other"])]), "produces 'y'"),
        (hidden(node("Add", ["x", "ghost"], ["y"]), "subgraph"), "produces 'ghost'"),
        (unary("Softmax", TensorProto.INT64), "Softmax on int64"),
        (
            models.chain([node("Shape", ["x"], ["s"]), node("Add", ["x", "s"], ["y"])]),
            "Add on float with int64",
        ),
        (models.chain([node("Op", ["x"], ["y"], domain="mine")]), "without mine in the"),
    ],
)
def test_a_graph_that_no_runtime_loads_is_an_error(inspect, proto, message):
    assert message in told(inspect(proto, exit_code=1))["INVALID_GRAPH"]


def test_a_required_provider_must_be_on_every_platform(inspect):
    options = '[models.M]\npath = "m.onnx"\noptions.providers = ["nnapi", "xnnpack"]\n'

    Path("sdkgen.toml").write_text(options)
    assert "nnapi, which iOS" in told(inspect(unary("Neg"), exit_code=1))["PROVIDER_UNAVAILABLE"]
    assert not told(inspect(None, "--target", "android"))
    Path("sdkgen.toml").write_text(f'{options}options.provider_policy = "fall-back"')
    assert not told(inspect(None))


@pytest.mark.parametrize("command", ["inspect --json", "inspect --operators", "verify --html"])
def test_a_report_never_replaces_a_model(sdkgen, command):
    before = models.save(unary("Neg"), Path("m.onnx")).read_bytes()
    sdkgen("init")

    assert "would be lost" in sdkgen(*command.split(), "m.onnx", exit_code=2)
    assert Path("m.onnx").read_bytes() == before


def test_models_of_one_name_are_inspected_together_and_all_missing_ones_named(sdkgen):
    paths = [models.save(unary("Neg"), Path(folder, "model.onnx")) for folder in "ab"]

    assert sdkgen("inspect", *paths).count("Neg(1)") == 2
    assert sdkgen("inspect", "c.onnx", "d.onnx", exit_code=2).count("FILE_NOT_FOUND") == 2
