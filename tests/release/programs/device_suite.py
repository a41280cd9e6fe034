"""Written for the release. Never change it to make a test pass."""

import numpy as np


def test_fixtures(sdkgen_device, sdkgen_binding, sdkgen_source, sdkgen_weights, sdkgen_provider):
    case = (sdkgen_device, sdkgen_binding, sdkgen_source, sdkgen_weights, sdkgen_provider)
    assert case == ("host", "jni", "file-uri", "mapped", "cpu")


def test_budgets(verify_model):
    result = verify_model(
        "net.onnx",
        dims={"batch": 2},
        tolerances={"y": 1e-3, "float32": (1e-4, 1e-3)},
        max_heap="64M",
        max_private=1 << 30,
        max_load_ms=60_000,
        max_latency_ms=60_000,
        timeout=120,
        runs=1,
        warm_loads=0,
    )
    assert (result.status, result.route, result.weights) == ("passed", "in-place", "mapped")


def test_a_case_of_its_own(verify_model):
    case = {"binding": "jni", "source": "path", "weights": "heap", "provider": "cpu"}
    result = verify_model(
        "net.onnx",
        data={"x": np.ones((1, 512), np.float32)},
        deployed="scale.onnx",
        expect_error="WRONG_MODEL",
        runtime="1.24.2",
        in_app=False,
        **case,
    )
    assert result.error_code == "WRONG_MODEL"
