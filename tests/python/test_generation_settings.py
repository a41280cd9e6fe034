"""Setting a language model up, from a folder and by hand."""

import json
import tomllib
from pathlib import Path

import onnx
import pytest

from sdkgen.errors import BadInputError
from sdkgen.model.in_place import overwritten_inputs
from tests.rigs.models import FLOAT, INT64, language, node, tensor, with_tasks
from tests.rigs.models.language import CHAT_TEMPLATE, END, START, language_model

PAST = "past_key_values.0.key"


@pytest.fixture
def init(sdkgen):
    def run(kind, files, models=("model",)):
        Path("net").mkdir()
        for name in models:
            onnx.save(language_model(kind), f"net/{name}.onnx")
        language.tokenizer().save("net/tokenizer.json")
        for name, content in files.items():
            text = json.dumps(content) if name.endswith(".json") else content.replace("\n", "\r\n")
            Path("net", name).write_text(f"\ufeff{text}", "utf-8")
        sdkgen("init", "net", "--name", "Net")
        settings = tomllib.loads(Path("sdkgen.toml").read_text("utf-8"))["models"]["Net"]
        return settings, with_tasks.planned(Path()).models[0].tasks.generation

    return run


def test_a_folder_from_the_builder(init):
    model = {"context_length": 900, "eos_token_id": [0, 1], "decoder": {"head_size": 16}}
    files = {
        "genai_config.json": {"model": model},
        "tokenizer_config.json": {"eos_token": END, "bos_token": {"content": START}},
        "chat_template.jinja": CHAT_TEMPLATE,
    }

    settings, planned = init("in-place", files)

    assert (settings["task"], settings["text"]["max_tokens"]) == ("text-generation", 900)
    assert settings["generation"] == {
        "output": "logits",
        "stop_tokens": ["!", '"', END],
        "chat_template": "net/chat_template.jinja",
        "template_variables": {"bos_token": START, "eos_token": END},
        "head_size": 16,
        "prompt_chunk": 128,
    }
    assert planned.chat.format.reply.before == f"{END}\n{START}assistant:"


def test_the_builder_without_group_query_attention_takes_one_token_at_a_time(init):
    _, planned = init("float16", {"genai_config.json": {"model": {"context_length": 900}}})

    assert (planned.first_chunk, planned.later_chunk) == (128, 1)


def test_an_older_folder_from_optimum(init):
    named = [{"name": "tool_use", "template": "?"}, {"name": "default", "template": CHAT_TEMPLATE}]
    config = {"max_position_embeddings": 9000, "original_max_position_embeddings": 64}
    files = {
        "config.json": config | {"eos_token_id": 5},
        "generation_config.json": {"eos_token_id": 0},
        "tokenizer_config.json": {"chat_template": named},
    }

    settings, planned = init("merged", files, ["decoder_model", "decoder_model_merged"])

    assert settings["path"] == "net/decoder_model_merged.onnx"
    assert (settings["text"]["max_tokens"], planned.stop_tokens) == (64, (0,))
    assert (planned.first_chunk, planned.later_chunk) == (128, 1)
    assert planned.chat.template == CHAT_TEMPLATE


@pytest.mark.parametrize(
    ("architecture", "task"), [("GPT2LMHeadModel", "text-generation"), ("BertForMaskedLM", None)]
)
def test_without_a_cache_only_the_config_tells_a_language_model(init, architecture, task):
    settings, _ = init("no-cache", {"config.json": {"architectures": [architecture]}})

    assert settings.get("task") == task


def changed(name, *, into=None):
    """The plain model, with that port replaced, added or left out."""
    proto = language_model("plain")
    side = proto.graph.output if name.startswith(("present", "logits")) else proto.graph.input
    kept = [port for port in side if port.name != name]
    del side[:]
    side.extend([*kept, *([tensor(name, *into)] if into else [])])
    return proto


@pytest.mark.parametrize(
    ("name", "into", "more", "words"),
    [
        ("encoder_hidden_states", (FLOAT, [1, 4]), "", "decoder-only.*'encoder_hidden_states'"),
        ("conv_state", (FLOAT, [1, 4]), "", "cannot fill the input 'conv_state'"),
        ("token_type_ids", (INT64, [1, "n"]), "", "cannot fill the input 'token_type_ids'"),
        ("input_ids", None, "", "no input 'input_ids'"),
        ("input_ids", (INT64, [1, 128]), "", "fixed shape. Export the model with open sizes"),
        ("attention_mask", (INT64, [1, 128]), "", "'attention_mask' to take one text of any"),
        ("input_ids", (INT64, [1, 1]), 'past = "none"', "'input_ids' to take one text of any"),
        ("logits", None, "", "Set generation.output"),
        ("logits", (FLOAT, [1, "n", 32]), "", "264 tokens. Export the model with its language"),
        ("present.0.key", None, "", "needs the output 'present.0.key'"),
        (PAST, (FLOAT, ["rows", 16, "past"]), "", r"must have the shape \[batch, heads, tokens"),
        (PAST, (FLOAT, [1, 2, 512, 16]), "", "an open count of tokens"),
        (PAST, (INT64, [1, 2, "past", 16]), "", "must be a tensor of float32 or float16"),
        ("", None, 'stop_tokens = ["</s>"]', "has no token '</s>'"),
        ("", None, 'past = "cache"', f"cannot fill the input '{PAST}'.*generation.past"),
    ],
)
def test_anything_else_is_refused_with_what_is_missing(tmp_path, name, into, more, words):
    language.write_language_project(tmp_path, changed(name, into=into), more=more)

    with pytest.raises(BadInputError, match=words):
        with_tasks.planned(tmp_path)


def test_only_a_cache_that_attention_alone_reads_is_updated_in_place():
    graph = language_model("in-place").graph
    graph.node.extend([node("Shape", [PAST], ["a"]), node("Shape", ["present.1.key"], ["b"])])

    assert overwritten_inputs(graph) == {
        f"present.{layer}.value": f"past_key_values.{layer}.value" for layer in (0, 1)
    }
    assert overwritten_inputs(language_model("plain").graph) == {}
