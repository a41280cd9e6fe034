import numpy as np
import pytest
from onnx import TensorProto, numpy_helper

from sdkgen.cases import Limits, Tolerance
from sdkgen.errors import BadInputError
from sdkgen.harness.judging.compare import Noise, compare_output
from sdkgen.harness.judging.expectation import expectation_of
from sdkgen.harness.subject import read_subject
from tests.rigs import models
from tests.rigs.models import node, tensor


@pytest.fixture
def expect(tmp_path):
    def of(proto, tolerances=None, **dims):
        path = models.save(proto, tmp_path / "m.onnx")
        return expectation_of(read_subject(path), None, dims, Limits(tolerances=tolerances or {}))

    return of


def in_frames(length):
    shape = numpy_helper.from_array(np.array([-1, length]), "shape")
    nodes = [node("Reshape", ["audio", "shape"], ["frames"])]
    return models.model(nodes, [tensor("audio", shape=[None, None])], [tensor("frames")], [shape])


def test_open_dimensions_grow_until_the_model_takes_them(expect):
    expectation = expect(in_frames(128))

    assert expectation.inputs["audio"].shape == (1, 256)
    assert expectation.notes == ("Open dimensions are 256, since the model refuses 16.",)
    assert expect(in_frames(8)).notes == ()


def test_a_dimension_without_a_name_is_set_by_its_axis(expect):
    with pytest.raises(BadInputError, match=r"Input shape:\{1,16\}(?s:.*)sizes with --dim"):
        expect(in_frames(100))

    assert expect(in_frames(100), **{"audio:1": 300}).outputs["frames"].shape == (3, 100)


def test_only_random_outputs_are_checked_by_their_form_and_a_note_says_so(expect):
    nodes = [node("RandomNormalLike", ["x"], ["noise"]), node("Neg", ["x"], ["y"])]
    proto = models.model(nodes, [tensor("x", shape=[8])], [tensor("noise"), tensor("y")])

    expectation = expect(proto)

    noise = expectation.outputs["noise"]
    assert not isinstance(expectation.outputs["y"], Noise)
    assert "'noise' were not compared" in expectation.notes[0]
    results = (np.zeros(8), np.zeros(7), np.full(8, np.nan))
    assert [compare_output("noise", value, noise).ok for value in results] == [True, False, False]
    assert expect(proto, {"noise": Tolerance(100)}).notes == ()


def test_lengths_are_those_of_the_sequence(expect):
    inputs = [
        tensor("input", shape=["batch", 80, "frames"]),
        tensor("input_lengths", TensorProto.INT64, ["batch"]),
    ]
    proto = models.model([node("Neg", ["input"], ["y"])], inputs, [tensor("y")])

    assert expect(proto, frames=7).inputs["input_lengths"].tolist() == [7]
