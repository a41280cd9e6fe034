from pathlib import Path

import numpy as np
import onnx
import pytest

from sdkgen.errors import BadInputError
from sdkgen.harness.inputs.generated import generate_inputs
from sdkgen.harness.inputs.given import read_samples
from sdkgen.harness.subject import read_subject
from sdkgen.model.reader import read_model
from tests.rigs.models import BOOL, FLOAT, INT64, model, node, save, tensor, weight
from tests.rigs.models.reference import reference_outputs


def spec_taking(tmp_path, *inputs):
    proto = model([node("Shape", [inputs[0].name], ["y"])], inputs, [tensor("y", INT64)])
    return read_model(save(proto, tmp_path / "model.onnx"))


@pytest.mark.parametrize("rows", [1, 7, 5000])
def test_indices_cover_their_table_and_stay_inside_it(tmp_path, rows):
    nodes = [
        node("Cast", ["input_ids"], ["ids"], to=onnx.TensorProto.INT32),
        node("Gather", ["table", "ids"], ["y"], axis=1),
    ]
    ids = tensor("input_ids", INT64, [1, 500])
    path = save(model(nodes, [ids], [tensor("y")], [weight("table", 0, (3, rows))]), tmp_path / "m")

    inputs = generate_inputs(read_model(path), {}, index_ranges=read_subject(path).index_ranges)

    assert 0.9 * (rows - 1) <= inputs["input_ids"].max() < rows
    assert reference_outputs(path, read_model(path), inputs)["y"].shape == (3, 1, 500)


@pytest.mark.parametrize("total", ["past_sequence_length + 1", "total_sequence_length"])
@pytest.mark.parametrize(("dims", "past"), [({}, 0), ({"past_sequence_length": 5}, 5)])
def test_a_decoders_cache_mask_and_positions_agree(tmp_path, total, dims, past):
    spec = spec_taking(
        tmp_path,
        tensor("input_ids", INT64, ["batch_size", "sequence_length"]),
        tensor("attention_mask", INT64, ["batch_size", total]),
        tensor("position_ids", INT64, ["batch_size", "sequence_length"]),
        tensor("past_key_values.0.key", FLOAT, ["batch_size", 2, "past_sequence_length", 8]),
        tensor("use_cache_branch", BOOL, [1]),
    )

    inputs = generate_inputs(spec, {"sequence_length": 3, **dims})

    assert inputs["past_key_values.0.key"].shape == (1, 2, past, 8)
    assert inputs["attention_mask"].tolist() == [[1] * (past + 3)]
    assert inputs["position_ids"].tolist() == [[past, past + 1, past + 2]]
    assert inputs["use_cache_branch"].tolist() == [False]


def test_images_get_a_usual_size_and_the_seed_decides_the_values(tmp_path):
    spec = spec_taking(tmp_path, tensor("x", FLOAT, ["n", "num_channels", "height", "width"]))

    first, again, other = (generate_inputs(spec, {}, seed)["x"] for seed in (0, 0, 1))

    assert first.shape == (1, 3, 224, 224)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_whispers_features_get_their_only_valid_size(tmp_path):
    shape = ["batch_size", "feature_size", "encoder_sequence_length"]

    inputs = generate_inputs(spec_taking(tmp_path, tensor("input_features", FLOAT, shape)), {})

    assert inputs["input_features"].shape == (1, 80, 3000)


def test_an_unknown_dimension_lists_the_known_ones(tmp_path):
    with pytest.raises(BadInputError, match=r"no symbolic dimension 'm'\. It has n\."):
        generate_inputs(spec_taking(tmp_path, tensor("x", FLOAT, ["n"])), {"m": 1})


@pytest.fixture
def spec(tmp_path):
    return spec_taking(tmp_path, tensor("ids", INT64), tensor("text", onnx.TensorProto.STRING))


def sample_of(path, spec):
    [sample], strays = read_samples([path], spec)
    assert strays == []
    return sample


def test_an_npz_is_converted_to_the_models_types(tmp_path, spec):
    np.savez(tmp_path / "data.npz", ids=np.int32([1, 2]), text=np.array([b"word"]))

    sample = sample_of(tmp_path / "data.npz", spec)

    assert sample.inputs["ids"].dtype == np.int64
    assert sample.inputs["text"].tolist() == ["word"]
    assert sample.outputs == {}


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"ids": [1]}, "'text' is missing"),
        ({"ids": [1], "text": ["a"], "extra": [1]}, "there is no input 'extra'"),
        ({"ids": [1.5], "text": ["a"]}, "'ids' holds float64 values that are not int64"),
        ({"ids": [1], "text": [1]}, "'text' holds int64"),
        ({"ids": np.array([{}], object), "text": ["a"]}, "not a numpy file of plain"),
        ({"ids": [1j], "text": ["a"]}, "'ids' holds complex128"),
    ],
)
def test_a_wrong_npz_is_refused(tmp_path, spec, arrays, words):
    np.savez(tmp_path / "data.npz", **arrays)

    with pytest.raises(BadInputError, match=words):
        sample_of(tmp_path / "data.npz", spec)


@pytest.mark.parametrize("name", ["missing.npz", "model.onnx", "."])
def test_what_holds_no_sample_is_refused(tmp_path, spec, name):
    with pytest.raises(BadInputError, match=r"Give an \.npz"):
        sample_of(tmp_path / name, spec)


def test_an_npy_is_a_models_only_input(tmp_path, spec):
    np.save(tmp_path / "one.npy", [7])

    with pytest.raises(BadInputError, match="holds one array, and the model takes 2: ids, text"):
        sample_of(tmp_path / "one.npy", spec)
    sample = sample_of(tmp_path / "one.npy", spec_taking(tmp_path, tensor("ids", INT64)))
    assert sample.inputs["ids"].tolist() == [7]


def test_an_input_of_another_shape_is_refused(tmp_path):
    spec = spec_taking(tmp_path, tensor("x", FLOAT, ["n", 3]))

    for shape in ((3,), (1, 4)):
        with pytest.raises(BadInputError, match=r"and the model takes float32\[n, 3\]"):
            sample_of({"x": np.ones(shape)}, spec)


@pytest.mark.parametrize("name", ["output_0.npy", "y.npy", "cat_expected.npy"])
def test_an_output_among_arrays_is_not_taken_for_a_sample(tmp_path, name):
    spec = spec_taking(tmp_path, tensor("x"))
    for file in ("input_0.npy", name):
        np.save(tmp_path / file, [1.0])

    with pytest.raises(BadInputError, match=f"{name} looks like an expected output"):
        read_samples([tmp_path], spec)


def save_set(folder, names=("", "", "")):
    folder.mkdir()
    values = {
        "input_0": np.array([3]),
        "input_1": np.array(["é"], object),
        "output_0": np.array([42]),
    }
    for (file, value), name in zip(values.items(), names, strict=True):
        onnx.save_tensor(onnx.numpy_helper.from_array(value, name), folder / f"{file}.pb")
    return folder


def test_a_test_data_set_brings_its_own_outputs(tmp_path, spec):
    sample = sample_of(save_set(tmp_path / "set"), spec)

    assert (sample.inputs["text"].tolist(), sample.outputs["y"].tolist()) == (["é"], [42])


def test_the_names_inside_its_files_beat_their_numbers(tmp_path):
    spec = spec_taking(tmp_path, tensor("text", onnx.TensorProto.STRING), tensor("ids", INT64))

    sample = sample_of(save_set(tmp_path / "set", ("ids", "text", "y")), spec)

    assert sample.inputs["ids"].tolist() == [3]


@pytest.mark.parametrize(
    "name", ["output_1.pb", "ouput_0.pb", "output_00.pb", "Output_0.PB", "output_0.npy"]
)
def test_a_misnamed_file_of_a_test_data_set_is_refused_by_name(tmp_path, spec, name):
    folder = save_set(tmp_path / "set")
    (folder / "output_0.pb").rename(folder / name)

    with pytest.raises(BadInputError, match=f"{name} is no .* input_1.pb and output_0.pb"):
        sample_of(folder, spec)


def test_a_folder_gives_its_samples_in_order_and_names_its_other_files(tmp_path, spec):
    for number in (10, 9):
        save_set(tmp_path / f"set_{number}")
    np.savez(tmp_path / "set_11.npz", ids=[1], text=["a"])
    for name in (".DS_Store", "Thumbs.db", "set_9/._input_0.pb", "set_9/output_0.pb.bak"):
        (tmp_path / name).touch()

    samples, strays = read_samples([tmp_path], spec)

    assert [Path(sample.name).name for sample in samples] == ["set_9", "set_10", "set_11.npz"]
    assert [path.name for path in strays] == ["model.onnx", "output_0.pb.bak"]


def test_every_other_mask_has_padding_unless_the_model_has_a_cache(tmp_path):
    mask, past = tensor("attention_mask", INT64, [1, 8]), tensor("past", FLOAT, [1])
    plain, decoder = spec_taking(tmp_path, mask), spec_taking(tmp_path, mask, past)

    cases = ((plain, 0), (plain, 1), (decoder, 1))
    sums = [generate_inputs(spec, {}, seed)["attention_mask"].sum() for spec, seed in cases]

    assert sums == [8, 6, 8]
