"""What `inspect` knows of ONNX Runtime's releases and of the packages around them."""

from pathlib import Path

import pytest

from sdkgen import inspect, load_project
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.schema.releases import FAULTS, XNNPACK_GEMM
from tests.rigs import models
from tests.rigs.models import node, tensor, weight


def convolution():
    x, y = (tensor(name, shape=[1, 1, 4, 4]) for name in "xy")
    return models.model([node("Conv", ["x", "w"], ["y"])], [x], [y], [weight("w", 0, (1, 1, 1, 1))])


def dense(*operators):
    nodes = [node(operators[0], ["x", "w"], ["h"]), node(operators[1], ["h", "b"], ["y"])]
    return models.chain(nodes, [weight("w", 0), weight("b", 1, (models.WIDTH,))])


@pytest.fixture
def findings(tmp_path):
    """The warnings and errors, by their codes."""

    def of(proto, settings="", options=""):
        models.save(proto, tmp_path / "m.onnx")
        text = f'{settings}\n[models.Net]\npath = "m.onnx"\noptions = {{ {options} }}'
        Path(tmp_path, "sdkgen.toml").write_text(text)
        found = inspect(load_project(tmp_path / "sdkgen.toml"))["Net"].findings
        return {item.code: str(item) for item in found if item.severity != "note"}

    return of


def test_the_default_runtime_has_every_package_and_no_known_fault(findings):
    assert findings(convolution(), 'targets = ["android", "ios", "react-native"]') == {}


@pytest.mark.parametrize(
    ("runtime", "target", "model", "words"),
    [
        ("1.23.2", "android", models.layers, "illegal instruction"),
        ("1.23.0", "ios", models.layers, None),
        ("1.24.2", "ios", convolution, "keeps memory"),
        ("1.26.0", "react-native", convolution, "keeps memory"),
        ("1.24.2", "android", models.layers, None),
        ("1.24.2", "jvm", convolution, None),
        ("1.27.0", "android", convolution, "wrong results"),
        ("1.27.0", "ios", convolution, None),
        ("1.22.0", "android", convolution, None),
    ],
)
def test_a_fault_is_told_where_it_can_strike(findings, runtime, target, model, words):
    told = findings(model(), f'runtime = "{runtime}"\ntargets = "{target}"').get("RUNTIME_FAULT")

    assert (told is None) == (words is None)
    assert words is None or (words in told and f"runtime to {DEFAULT_RUNTIME}" in told)


@pytest.mark.parametrize(
    ("runtime", "more", "codes"),
    [
        ("1.22.0", 'targets = "ios"', {"NO_SWIFT_PACKAGE"}),
        ("1.24.2", 'targets = "ios"', set()),
        ("1.25.1", 'targets = "ios"', {"NO_SWIFT_PACKAGE", "NO_POD"}),
        ("1.25.1", 'targets = "android"', set()),
        ("1.30.0", 'targets = "ios"', set()),
        ("1.31.0", 'targets = "react-native"', {"NO_POD"}),
        ("1.31.0", 'ios = { runtime_pod = "own", runtime_package = "../own" }', set()),
    ],
)
def test_a_missing_package_is_told(findings, runtime, more, codes):
    assert findings(models.layers(1), f'runtime = "{runtime}"\n{more}').keys() == codes


@pytest.mark.parametrize(
    ("operators", "runtime", "options", "is_told"),
    [
        (("Gemm", "Mul"), "1.28.0", 'providers = "xnnpack"', True),
        (("MatMul", "Add"), "1.28.0", 'providers = "xnnpack"', True),
        (("MatMul", "Mul"), "1.28.0", 'providers = "xnnpack"', False),
        (("Gemm", "Mul"), "1.28.0", "", False),
        (("Gemm", "Mul"), "1.28.0", 'providers = "xnnpack", dimensions = { batch = 2 }', False),
        (("Gemm", "Mul"), "1.30.0", 'providers = "xnnpack"', False),
    ],
)
def test_xnnpacks_gemm_is_told_where_rows_vary(findings, operators, runtime, options, is_told):
    told = findings(dense(*operators), f'runtime = "{runtime}"', options)

    assert ("XNNPACK_GEMM" in told) == is_told


def test_the_extensions_aar_is_told_on_android_alone(findings):
    model = models.extension_operator()

    assert "4 KB pages" in findings(model)["EXTENSIONS_AAR"]
    assert "EXTENSIONS_AAR" in findings(models.layers(1), options="use_extensions = true")
    assert "EXTENSIONS_AAR" not in findings(model, 'targets = "ios"')


@pytest.mark.parametrize(("size", "is_told"), [(2**29 - 1024, False), (2**29, True)])
def test_a_file_too_large_for_metro_is_told(findings, tmp_path, size, is_told):
    proto = models.layers(1)
    stored = proto.graph.initializer.add(name="big", data_type=2, dims=[size], data_location=1)
    stored.external_data.add(key="location", value="big.bin")
    with (tmp_path / "big.bin").open("wb") as sparse:
        sparse.truncate(size)

    assert ("METRO_SIZE" in findings(proto, 'targets = "react-native"')) == is_told
    assert "METRO_SIZE" not in findings(proto)


def test_every_fault_has_a_source():
    assert all(fault.sources[0].startswith("https://") for fault in (*FAULTS, XNNPACK_GEMM))
