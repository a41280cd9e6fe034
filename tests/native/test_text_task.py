"""The core's batching and pooling, for each form of inputs that a text model may have."""

import io
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, numpy_helper
from tokenizers import Tokenizer

from sdkgen.codegen.features import FEATURES
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import ort_libraries
from tests.rigs import models
from tests.rigs.models import with_tasks
from tests.rigs.native.core import build_on_core
from tests.rigs.native.programs import run

# More than one run's worth, in no order of length, and some past the limit.
TEXTS = ["", "日本 😀", *("hello good films! " * (i * 7 % 6) + "bad" for i in range(60))]
POOLED = {
    "mean": lambda rows: rows.mean(0),
    "max": lambda rows: rows.max(0),
    "first": lambda rows: rows[0],
    "last": lambda rows: rows[-1],
}
WITH_MASK = ("input_ids", "attention_mask")


@pytest.fixture(scope="module")
def program():
    main = Path(__file__).with_name("programs") / "embed_texts.cpp"
    runtime = next(iter(ort_libraries(host_machine()).values()))
    return [build_on_core(main, features=FEATURES), runtime]


@pytest.fixture
def prepare(program, tmp_path):
    """Writes m.onnx and its table, and returns a function that embeds TEXTS."""

    def prepared(proto, pooling="mean", text=""):
        models.save(proto, tmp_path / "m.onnx")
        with_tasks.write_tokenizer(tmp_path / "tokenizer.json")
        (tmp_path / "sdkgen.toml").write_text(
            f'[models.M]\npath = "m.onnx"\ntask = "text-embedding"\nembedding.pooling = "{pooling}"'
            f'\n[models.M.text]\ntokenizer = "tokenizer.json"\nmax_tokens = 16\n{text}'
        )
        with_tasks.write_tables(tmp_path)
        (model,) = with_tasks.planned(tmp_path).models
        words = [model.tasks.text.table_name, model.text_description, *TEXTS]
        return lambda name="m.onnx": np.loadtxt(
            io.StringIO(run([*program, tmp_path / name, *words]))
        )

    return prepared


def expected(folder, pool, side="right"):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(16, direction=side)
    return [pool(with_tasks.EMBEDDINGS[tokenizer.encode(text).ids]) for text in TEXTS]


@pytest.mark.parametrize("pooling", POOLED)
@pytest.mark.parametrize(
    ("inputs", "form", "text"),
    [
        (WITH_MASK, {}, ""),
        (("input_ids",), {"element": TensorProto.INT32}, ""),
        (WITH_MASK, {"shape": (1, 16)}, ""),
        (WITH_MASK, {"shape": (4, 20)}, 'padding_side = "left"'),
    ],
    ids=["open", "int32 without a mask", "one fixed row", "four rows padded left"],
)
def test_a_text_gets_the_same_embedding_in_any_batch(
    prepare, tmp_path, inputs, form, text, pooling
):
    found = prepare(with_tasks.embedder(inputs, **form), pooling, text)()

    np.testing.assert_allclose(found, expected(tmp_path, POOLED[pooling]), atol=1e-5)


def test_a_long_text_can_keep_its_end(prepare, tmp_path):
    found = prepare(with_tasks.embedder(), text='truncation_side = "left"')()

    np.testing.assert_allclose(found, expected(tmp_path, POOLED["mean"], "left"), atol=1e-5)


def test_positions_start_at_the_first_token_after_padding(prepare):
    # This model looks its rows up by position.
    proto = with_tasks.embedder(("position_ids", *WITH_MASK), shape=("batch", 16))

    found = prepare(proto, "last", 'padding_side = "left"')()

    np.testing.assert_allclose(found[:2], with_tasks.EMBEDDINGS[[1, 4]], atol=1e-5)


def test_a_tokenizer_with_too_many_ids_is_named_as_a_cause(prepare):
    proto = with_tasks.embedder()
    proto.graph.initializer[0].CopyFrom(numpy_helper.from_array(with_tasks.EMBEDDINGS[:4], "rows"))

    with pytest.raises(AssertionError, match=r"ids up to 15\. Check .* text\.tokenizer"):
        prepare(proto)()


def test_a_table_is_found_under_the_old_or_the_new_name_of_its_model(prepare, tmp_path):
    embed = prepare(with_tasks.embedder())
    first = embed()

    (tmp_path / "m.onnx").rename(tmp_path / "new.onnx")
    assert np.array_equal(embed("new.onnx"), first)

    (tmp_path / "m.onnx.tokenizer").rename(tmp_path / "new.onnx.tokenizer")
    (tmp_path / "m.onnx.tokenizer").write_bytes(b"another model's")
    assert np.array_equal(embed("new.onnx"), first)


def test_a_missing_empty_or_foreign_table_is_an_error(prepare, tmp_path):
    embed = prepare(with_tasks.embedder())
    table = tmp_path / "m.onnx.tokenizer"

    with_tasks.write_tokenizer(tmp_path / "tokenizer.json", [*with_tasks.VOCABULARY, "more"])
    with_tasks.write_tables(tmp_path)
    with pytest.raises(AssertionError, match="another vocabulary"):
        embed()

    table.write_bytes(b"")
    with pytest.raises(AssertionError, match="exit code 51"):
        embed()

    table.unlink()
    with pytest.raises(AssertionError, match=r"exit code 50\n.*m\.onnx\.tokenizer"):
        embed()
