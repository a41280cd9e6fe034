"""A task's settings, written by hand."""

import json
from pathlib import Path

import pytest
from onnx import TensorProto

from sdkgen.errors import BadInputError
from sdkgen.model.reader import read_model
from sdkgen.project.layers import load_project
from tests.rigs import models
from tests.rigs.models import FLOAT, node, tensor, with_tasks

TEXT = 'text = { tokenizer = "tokenizer.json", max_tokens = 16 }\n'
EMBEDS = f'task = "text-embedding"\n{TEXT}'
CLASSIFIES = 'task = "image-classification"\nimages.pixel_values = {}\n'


@pytest.fixture
def plan(tmp_path):
    with_tasks.write_tokenizer(tmp_path / "tokenizer.json")

    def planned(proto, settings):
        models.save(proto, tmp_path / "m.onnx")
        (tmp_path / "sdkgen.toml").write_text(f'[models.M]\npath = "m.onnx"\n{settings}')
        model = load_project(tmp_path / "sdkgen.toml").models["M"]
        return model.choices_for(read_model(model.path)).tasks

    return planned


def picture_model(shape, element=FLOAT):
    ports = [[tensor(name, element, shape)] for name in "xy"]
    return models.model([node("Identity", ["x"], ["y"])], *ports)


@pytest.mark.parametrize(
    ("shape", "settings", "expected"),
    [
        ([1, 3, 20, 30], "", ("nchw", "rgb", 20, 30, True)),
        (["n", 20, 30, 3], 'channels = "bgr"', ("nhwc", "bgr", 20, 30, True)),
        ([1, 28, 28], "", ("nchw", "grey", 28, 28, False)),
        (["n", 3, "h", "w"], "size = 64", ("nchw", "rgb", 64, 64, True)),
        (["n", "c", "h", "w"], 'size = [4, 6], layout = "nhwc"', ("nhwc", "rgb", 4, 6, True)),
    ],
)
def test_a_picture_takes_its_form_from_the_input(plan, shape, settings, expected):
    (picture,) = plan(picture_model(shape), f"images.x = {{ {settings} }}").pictures

    found = (picture.layout, picture.channels, picture.height, picture.width, picture.has_batch)
    assert found == expected


def test_fixed_dimensions_give_a_picture_its_size(plan):
    settings = "images.x = {}\noptions.dimensions = { h = 10, w = 12 }"

    (picture,) = plan(picture_model([1, 3, "h", "w"]), settings).pictures

    assert (picture.height, picture.width) == (10, 12)


@pytest.mark.parametrize(
    ("shape", "settings", "cause"),
    [
        ([1, 3, "h", "w"], "", "Set its size"),
        ([1, 3, 8, 8], "size = 9", r"size is set to \[9, 9\]"),
        ([1, 3, 3, 3], "", "Set its layout"),
        ([2, 3, 8, 8], "", "batch size of 1"),
        ([1, 8], "", "needs a height, a width and channels"),
        ([1, 3, 8, 8], 'channels = "grey"', "has 3 channels, and grey has 1"),
        ([1, 3, 8, 8], "mean = [0, 1]", "mean has 2 numbers"),
        ([1, 3, 8, 8], "mean = 127.5", "set scale = 1"),
        ([1, 3, 8, 8], "std = 0", "std"),
        ([1, 3, 8, 8], "resize = 9", 'resize needs fit = "crop"'),
        ([1, 3, 8, 8], 'fit = "crop", resize = 7', "smaller than the crop"),
        ([1, 3, 8, 8], 'fit = "pad"', "'stretch', 'crop' or 'letterbox', not 'pad'"),
        ([1, 3, 8, 8], 'filtre = "nearest"', "no key .*filtre.*filter"),
        ([1, 3, 8, 9000], "", "at most 8192"),
    ],
)
def test_a_picture_that_does_not_fit_its_input_is_refused(plan, shape, settings, cause):
    with pytest.raises(BadInputError, match=cause):
        plan(picture_model(shape), f"images.x = {{ {settings} }}")


def test_levels_are_never_scaled_into_bytes(plan):
    with pytest.raises(BadInputError, match="Remove its mean"):
        plan(picture_model([1, 8, 8, 3], TensorProto.UINT8), "images.x = { mean = 0.5 }")


def test_quantized_scores_get_no_softmax(plan):
    settings = 'task = "image-classification"\nimages.x = {}\nclassification.scores = "softmax"'

    with pytest.raises(BadInputError, match="whose scale sdkgen does not know"):
        plan(
            picture_model([1, 1, 1, 3], TensorProto.UINT8),
            settings.replace("{}", '{layout="nhwc"}'),
        )


def test_a_model_of_fixed_size_needs_no_limit(plan):
    settings = 'task = "text-embedding"\ntext.tokenizer = "tokenizer.json"\n'
    model = with_tasks.embedder(("input_ids",), shape=(2, 12))

    text = plan(model, settings + 'embedding.pooling = "max"').text

    assert (text.max_tokens, text.fixed_length, text.fixed_batch, text.mask) == (12, 12, 2, None)


@pytest.mark.parametrize(
    ("make", "settings", "cause"),
    [
        ("embedder", 'task = "text-embeding"', "text-embedding"),
        ("embedder", 'task = "text-embedding"', "needs a tokenizer"),
        ("embedder", EMBEDS, "Set embedding.pooling"),
        ("embedder", EMBEDS + 'embedding.pooling = "none"', r"needs the shape \[texts, size\]"),
        ("embedder", EMBEDS + 'embedding.output = "last_hiden_state"', "last_hidden_state"),
        ("embedder", EMBEDS.replace(", max_tokens = 16", ""), "Set text.max_tokens"),
        ("embedder", EMBEDS.replace("16", "2"), "adds 2 tokens"),
        ("embedder", EMBEDS.replace("16", '16, pad_token = "<p>"'), "has no token '<p>'"),
        ("embedder", EMBEDS.replace("16", '16, mask = "input_ids"'), "two roles"),
        ("embedder", EMBEDS.replace("tokenizer.json", "m.onnx"), "m.onnx"),
        ("embedder", TEXT + "embedding.normalize = true", 'needs task = "text-embedding"'),
        ("embedder", EMBEDS.replace("embedding", "classification"), "one score for each label"),
        ("colours", 'task = "image-classification"', "exactly one picture input"),
        ("colours", CLASSIFIES + 'classification.labels = ["a"]', "1 labels, and 'logits' has 3"),
        ("colours", CLASSIFIES + 'classification.labels = "none.txt"', "Cannot read .*none.txt"),
        ("colours", CLASSIFIES + "classification.labels = [1, 2, 3]", "names in quotes"),
        ("colours", "images.pixels = {}", "no input 'pixels'.*pixel_values"),
    ],
)
def test_settings_that_cannot_work_are_refused_by_name(plan, make, settings, cause):
    with pytest.raises(BadInputError, match=cause):
        plan(getattr(with_tasks, make)(), settings)


def test_texts_can_run_one_at_a_time(plan):
    settings = EMBEDS + 'embedding = { pooling = "mean", one_at_a_time = true }'

    assert plan(with_tasks.embedder(), settings).text.fixed_batch == 1
    with pytest.raises(BadInputError, match="exactly 2 texts"):
        plan(with_tasks.embedder(shape=(2, 16)), settings)


def test_an_input_that_no_task_can_fill_is_named(plan):
    with pytest.raises(BadInputError, match="cannot fill the input 'bbox'"):
        plan(with_tasks.embedder(("input_ids", "bbox")), EMBEDS)


LABELS = ["tabby, cat", "café", "日本"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.txt", "\n".join(LABELS)),
        ("l.txt", "\ufeff" + "\r\n".join(LABELS) + "\r\n\r\n"),
        ("l.txt", " \r".join(LABELS)),
        ("l.JSON", json.dumps(LABELS)),
        ("l.json", "\ufeff" + json.dumps({"2": LABELS[2], "0": LABELS[0], "1": LABELS[1]})),
        ("config.json", json.dumps({"id2label": dict(enumerate(LABELS))})),
    ],
)
def test_labels_are_read_as_people_save_them(plan, tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())

    tasks = plan(with_tasks.colours(), f'{CLASSIFIES}classification.labels = "{name}"')

    assert list(tasks.classification.labels) == LABELS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("l.txt", "a\nb\nc".encode("utf-16"), "Save it as UTF-8"),
        ("l.json", b'["a", "b"', "not valid JSON"),
        ("l.json", b'{"1": "a", "2": "b", "3": "c"}', "each index from 0 on"),
    ],
)
def test_unreadable_labels_are_refused(plan, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(BadInputError, match=cause):
        plan(with_tasks.colours(), f'{CLASSIFIES}classification.labels = "{name}"')


def test_a_picture_input_cannot_take_the_name_of_anothers_method(sdkgen):
    models.save(models.identity({"x": FLOAT, "x_async": FLOAT}, [3, 8, 8]), Path("m.onnx"))
    Path("sdkgen.toml").write_text('[models.M]\npath = "m.onnx"\nimages = { x = {}, x_async = {} }')

    output = sdkgen("generate", "--name", "N", "--package", "a.b", "-o", "sdk", exit_code=2)

    assert "xAsync would get the name" in output


def test_a_model_cannot_have_the_name_of_a_tasks_class(sdkgen):
    models.save(with_tasks.colours(), Path("m.onnx"))
    Path("sdkgen.toml").write_text(f'[models.Picture]\npath = "m.onnx"\n{CLASSIFIES}')

    output = sdkgen("generate", "--name", "N", "--package", "a.b", "-o", "sdk", exit_code=2)

    assert "PictureModel" in output
