"""`sdkgen init FOLDER`."""

import json
import tomllib
from pathlib import Path

import pytest

from tests.rigs import models
from tests.rigs.models import with_tasks

MODULES = [
    {"path": "", "type": "sentence_transformers.models.Transformer"},
    {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
]
VIT = {"image_processor_type": "ViTImageProcessor", "size": 16}


@pytest.fixture
def init(sdkgen):
    """Writes a folder, and returns its model's settings, or the error."""

    def run(proto, files, *flags, model="model.onnx", exit_code=0):
        models.save(proto, Path("net", model))
        if proto.graph.input[0].name == "input_ids":
            with_tasks.write_tokenizer(Path("net/tokenizer.json"))
        for name, document in files.items():
            Path("net", name).parent.mkdir(exist_ok=True)
            Path("net", name).write_text("\ufeff" + json.dumps(document), "utf-8")
        output = sdkgen("init", "net", *flags, exit_code=exit_code)
        if exit_code:
            assert not Path("sdkgen.toml").exists()
            return " ".join(output.split())
        return tomllib.loads(Path("sdkgen.toml").read_text("utf-8"))["models"]["Net"]

    return run


def test_a_sentence_model_gets_its_pooling_and_its_shortest_limit(init):
    files = {
        "config.json": {"max_position_embeddings": 512},
        "tokenizer_config.json": {"model_max_length": 1e30, "pad_token": {"content": "[PAD]"}},
        "sentence_bert_config.json": {"max_seq_length": 256, "do_lower_case": True},
        "modules.json": MODULES,
        "1_Pooling/config.json": {"pooling_mode_cls_token": True, "pooling_mode_max_tokens": False},
    }

    found = init(with_tasks.embedder(), files, model="onnx/model.onnx")

    assert (found["task"], found["path"]) == ("text-embedding", "net/onnx/model.onnx")
    assert found["text"] == {
        "tokenizer": "net/tokenizer.json",
        "max_tokens": 256,
        "pad_token": "[PAD]",
        "padding_side": "right",
        "truncation_side": "right",
        "ids": "input_ids",
        "mask": "attention_mask",
        "type_ids": "token_type_ids",
    }
    assert found["embedding"] == {
        "output": "last_hidden_state",
        "pooling": "first",
        "normalize": False,
    }


@pytest.mark.parametrize(
    ("problem", "scores"),
    [(None, "softmax"), ("multi_label_classification", "sigmoid"), ("regression", "none")],
)
def test_a_text_classifier_gets_its_labels_as_they_are(init, problem, scores):
    labels = ['say "no"\\', "😀 # {{ x }}\x7f"]
    config = {"id2label": dict(enumerate(labels)), "problem_type": problem}
    config |= {"model_type": "roberta", "max_position_embeddings": 514}

    found = init(with_tasks.sentiment(), {"config.json": config})

    assert (found["task"], found["text"]["max_tokens"]) == ("text-classification", 512)
    assert found["classification"] == {"output": "logits", "scores": scores, "labels": labels}


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (VIT, {"fit": "stretch", "filter": "bilinear", "mean": 0.5}),
        (
            {"feature_extractor_type": "ConvNextFeatureExtractor", "size": 16, "crop_pct": 0.8},
            {"fit": "crop", "resize": 20, "filter": "bicubic"},
        ),
        (
            {"image_processor_type": "MobileViTImageProcessorFast", "crop_size": 16}
            | {"size": {"shortest_edge": 18, "longest_edge": None}},
            {"fit": "crop", "resize": 18, "channels": "bgr", "mean": 0, "std": 1},
        ),
    ],
)
def test_an_image_classifier_gets_its_processors_settings(init, config, expected):
    found = init(with_tasks.colours(), {"preprocessor_config.json": config})

    assert found["task"] == "image-classification"
    assert expected.items() <= found["images"]["pixel_values"].items()


@pytest.mark.parametrize(
    ("make", "files", "cause"),
    [
        ("colours", {}, "no preprocessor_config.json"),
        ("colours", {"preprocessor_config.json": []}, "holds no JSON object"),
        ("colours", {"preprocessor_config.json": VIT | {"do_pad": True}}, "do_pad = True"),
        ("colours", {"preprocessor_config.json": VIT | {"resample": 1}}, "resample = 1"),
        ("colours", {"preprocessor_config.json": VIT | {"size": 32}}, "size is set to [32, 32]"),
        ("colours", {"preprocessor_config.json": {"image_processor_type": "Odd"}}, "'Odd'"),
        ("embedder", {"modules.json": [*MODULES, {"type": "models.Dense"}]}, "module Dense"),
        ("embedder", {"1_Pooling/config.json": {"pooling_mode": "weightedmean"}}, "weightedmean"),
        ("embedder", {"tokenizer_config.json": {"do_lower_case": False}}, "says otherwise"),
        ("embedder", {"modules.json": MODULES}, "1_Pooling, whose config.json is missing"),
    ],
)
def test_what_is_not_understood_is_refused_by_name(init, make, files, cause):
    assert cause in init(getattr(with_tasks, make)(), files, exit_code=2)


def test_a_dynamically_quantized_model_embeds_one_text_at_a_time(init):
    proto = with_tasks.embedder()
    proto.graph.node.append(models.node("DynamicQuantizeLinear", ["rows"], ["q", "scale", "zero"]))

    assert init(proto, {})["embedding"]["one_at_a_time"]


def test_lower_case_is_refused_unless_the_tokenizer_sees_to_it(init, tmp_path):
    cased = json.loads(with_tasks.write_tokenizer(tmp_path / "t.json").read_text("utf-8"))
    cased["normalizer"]["lowercase"] = False
    files = {"sentence_bert_config.json": {"do_lower_case": True}, "tokenizer.json": cased}

    assert "do_lower_case" in init(with_tasks.embedder(), files, exit_code=2)


def test_positions_that_do_not_start_at_zero_are_refused(init):
    proto = with_tasks.embedder(("input_ids", "position_ids"))

    assert "type mpnet" in init(proto, {"config.json": {"model_type": "mpnet"}}, exit_code=2)


def test_a_model_without_a_task_still_gets_its_tokenizer(init):
    found = init(with_tasks.embedder(("input_ids", "bbox")), {})

    assert "task" not in found
    assert found["text"]["tokenizer"] == "net/tokenizer.json"


def test_a_file_gets_a_task_only_when_asked(sdkgen):
    models.save(with_tasks.embedder(), Path("small.onnx"))
    with_tasks.write_tokenizer(Path("tokenizer.json"))

    Path("config.json").write_text("{}")

    assert "add --task text-embedding" in sdkgen("init", "small.onnx")
    assert "text-embedding" not in Path("sdkgen.toml").read_text()
    output = sdkgen("init", "small.onnx", "--task", "text-embedding", "--force")
    assert "Small (text-embedding)" in output
    assert "takes the mean of its tokens, normalised" in output


def test_a_folder_needs_one_clear_model(sdkgen):
    Path("net").mkdir()
    assert "optimum-cli export onnx" in sdkgen("init", "net", exit_code=2)

    for name in ("encoder", "decoder", "._decoder"):
        models.save(models.layers(1), Path(f"net/{name}.onnx"))
    assert ": decoder.onnx, encoder.onnx." in sdkgen("init", "net", exit_code=2)
