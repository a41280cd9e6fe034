import pytest

from sdkgen.harness.bindings import BINDINGS
from sdkgen.model.spec import TensorType
from tests.rigs.android.art.binding import ArtBinding
from tests.rigs.models.node_tests import failures, node_tests, sample


def elements_of(tests):
    ports = (port for test in tests for port in (*test.spec.inputs, *test.spec.outputs))
    return {port.type.element for port in ports if isinstance(port.type, TensorType)}


@pytest.mark.parametrize("binding", ["jni", "objc"])
def test_a_sample_of_every_type_passes(binding):
    tests = sample()

    assert elements_of(tests) == elements_of(node_tests()[0])
    assert failures(binding, tests) == {}


@pytest.mark.long
@pytest.mark.parametrize("binding", ["jni", "objc"])
def test_all_that_python_passes_pass(binding):
    tests, left_out = node_tests()

    assert len(tests) > 1500
    assert not any("sdkgen" in reason for reason in left_out)
    assert failures(binding, tests) == {}


@pytest.mark.long
def test_all_pass_from_the_graph_that_the_cache_keeps():
    assert failures("jni", node_tests()[0], weights="cached") == {}


@pytest.mark.parametrize(
    "choose",
    [
        pytest.param(sample, id="a sample"),
        pytest.param(lambda: node_tests()[0], id="all", marks=pytest.mark.long),
    ],
)
def test_they_pass_on_art(monkeypatch, choose):
    monkeypatch.setitem(BINDINGS, "jni", ArtBinding())

    assert failures("jni", choose()) == {}
