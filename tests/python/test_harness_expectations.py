import numpy as np
import onnxruntime
import pytest
from onnx import TensorProto, numpy_helper

from sdkgen.cases import Limits, Tolerance
from sdkgen.errors import BadInputError
from sdkgen.harness.judging.reference import Reference
from sdkgen.harness.plan import Request, make_plan
from sdkgen.harness.subject import read_subject
from tests.rigs import models
from tests.rigs.models import deceptive, node, tensor


@pytest.fixture
def plan(tmp_path):
    def of(proto, **how):
        path = models.save(proto, tmp_path / "m.onnx")
        return make_plan(read_subject(path), Request(**how), (), tmp_path)

    return of


def in_frames(length):
    shape = numpy_helper.from_array(np.array([-1, length]), "shape")
    nodes = [node("Reshape", ["audio", "shape"], ["frames"])]
    return models.model(nodes, [tensor("audio", shape=[None, None])], [tensor("frames")], [shape])


def test_open_dimensions_grow_until_the_model_takes_them(plan):
    planned = plan(in_frames(128))

    assert planned.expectation.samples[0].shapes == {"audio": (1, 256)}
    assert planned.notes == ("Open dimensions are 256, since the model refuses 16.",)
    assert plan(in_frames(8)).notes == ()


def test_a_dimension_without_a_name_is_set_by_its_axis(plan):
    with pytest.raises(BadInputError, match=r"Input shape:\{1,16\}(?s:.*)sizes with --dim"):
        plan(in_frames(100))

    sample = plan(in_frames(100), dims={"audio:1": [300]}).expectation.samples[0]
    assert sample.outputs["frames"].shape == (3, 100)


def test_a_caches_open_head_size_is_the_one_that_the_model_takes(plan):
    past = tensor("past.0.key", shape=["batch", 2, "past_length", "kv_cache_dim"])
    nodes = [node("Concat", ["past.0.key", "new"], ["present"], axis=2)]
    new = tensor("new", shape=[1, 2, "length", 96])

    planned = plan(models.model(nodes, [past, new], [tensor("present")]), dims={"past_length": [3]})

    assert planned.expectation.samples[0].outputs["present"].shape == (1, 2, 19, 96)


def test_every_combination_of_sizes_runs_twice_from_the_largest_down(plan):
    expectation = plan(
        in_frames(8), dims={"audio:0": [1, 3], "audio:1": [8, 16]}, runs=0
    ).expectation

    shapes = [sample.shapes["audio"] for sample in expectation.samples]
    assert shapes == 2 * [(3, 16), (3, 8), (1, 16), (1, 8)]
    assert expectation.required == 8


def test_too_many_sizes_are_refused(plan):
    with pytest.raises(BadInputError, match="make 400 combinations"):
        plan(in_frames(8), dims={"audio:0": range(20), "audio:1": range(20)})


def test_each_run_gets_other_inputs(plan):
    samples = plan(models.layers(1)).expectation.samples

    assert len({sample.inputs["x"].tobytes() for sample in samples}) == 11


def test_lengths_are_those_of_the_sequence(plan):
    inputs = [
        tensor("input", shape=["batch", 80, "frames"]),
        tensor("input_lengths", TensorProto.INT64, ["batch"]),
    ]
    proto = models.model([node("Neg", ["input"], ["y"])], inputs, [tensor("y")])

    sample = plan(proto, dims={"frames": [7]}).expectation.samples[0]
    assert sample.inputs["input_lengths"].tolist() == [7]


def test_inputs_that_give_nan_are_replaced(plan):
    planned = plan(deceptive.logarithm())

    assert planned.expectation.gaps == ()
    assert all(np.isfinite(sample.outputs["y"]).all() for sample in planned.expectation.samples)
    assert "between 0 and 1" in planned.notes[0]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (deceptive.always_nan, "make all of 'y' NaN"),
        (deceptive.detector, "leave 'found' empty or zero"),
        (deceptive.saturated, "All inputs give the same 'y'"),
        (lambda: deceptive.constant_class(True), "All inputs give the same 'label'"),
    ],
)
def test_a_comparison_that_stays_empty_is_a_gap(plan, make, words):
    gap, advice = plan(make()).expectation.gaps

    assert words in gap
    assert "--data" in advice


def test_a_constant_class_beside_its_own_odds_is_no_gap(plan):
    assert plan(deceptive.constant_class(False)).expectation.gaps == ()


def test_an_output_that_an_empty_cache_leaves_empty_gets_a_filled_one(plan):
    past = tensor("past", shape=["past_length", models.WIDTH])
    nodes = [node("MatMul", ["past", "w"], ["y"])]

    planned = plan(models.model(nodes, [past], [tensor("y")], [models.weight("w", 0)]))

    assert planned.expectation.gaps == ()
    assert "caches hold 4 tokens" in planned.notes[0]


def test_a_constant_output_that_no_weight_decides_is_no_gap(plan):
    nodes = [node("Shape", ["x"], ["y"])]
    proto = models.model(nodes, [tensor("x", shape=[3])], [tensor("y", TensorProto.INT64)])

    assert plan(proto).expectation.gaps == ()


@pytest.mark.parametrize(
    ("make", "gap", "note"),
    [
        (deceptive.always_nan, "NaN", "ignored its input"),
        (deceptive.detector, "empty or zero", ""),
        (deceptive.saturated, "", "ignored its input"),
    ],
)
def test_given_inputs_are_kept_and_what_they_leave_unchecked_is_said(plan, make, gap, note):
    planned = plan(make(), data=[{"x": np.ones((1, 64))}])

    assert planned.expectation.samples[0].inputs["x"].min() == 1
    for words, lines in ((gap, planned.expectation.gaps), (note, planned.notes)):
        assert words in lines[0] if words else lines == ()


def test_an_output_without_a_file_is_computed(plan, tmp_path):
    (folder := tmp_path / "sample").mkdir()
    for name in ("input_0", "input_1", "output_0"):
        value = numpy_helper.from_array(np.ones((1, 64), np.float32))
        (folder / f"{name}.pb").write_bytes(value.SerializeToString())

    planned = plan(deceptive.two_heads(), data=[folder])

    outputs = planned.expectation.samples[0].outputs
    assert (outputs["first"].min(), outputs["second"].shape) == (1, (1, 64))
    assert planned.notes == ("The data has no file for 'second', so onnxruntime computed that.",)


def test_a_twin_has_no_randomness_left_wherever_it_was(plan):
    planned = plan(deceptive.every_random_operator())

    assert planned.subject.random_outputs == {"called", "branched", "uniform", "dropped", "flips"}
    assert planned.expectation.gaps == ()
    sample, twin = planned.expectation.samples[0], planned.compared
    np.testing.assert_equal(Reference(twin.path, twin.spec).run(sample.inputs), sample.outputs)
    called, flips = sample.outputs["called"], sample.outputs["flips"]
    assert 1 < called.min() < 1.2 < 1.8 < called.max() < 2
    assert (flips.dtype, set(flips.flat)) == (np.int64, {0, 1})
    assert (sample.outputs["uniform"] != planned.expectation.samples[1].outputs["uniform"]).all()
    assert "the odds of flips" in sample.outputs


def test_a_random_model_in_the_ort_format_needs_a_tolerance(tmp_path):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / "m.ort")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    onnxruntime.InferenceSession(deceptive.noisy().SerializeToString(), options)

    def gaps(**tolerances):
        request = Request(Limits(tolerances=tolerances))
        return make_plan(read_subject(tmp_path / "m.ort"), request, (), tmp_path).expectation.gaps

    assert "as an .onnx file" in gaps()[0]
    assert gaps(y=Tolerance(100)) == ()
