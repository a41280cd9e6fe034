"""SmolLM2 in each form that its exporters give, set up by `init` and run on the pinned runtime."""

import numpy as np
import onnxruntime
import pytest
from onnx import helper

from sdkgen.model.reader import read_model
from sdkgen.project.starting import init
from sdkgen.sizes import KIB, MIB
from tests.rigs.models import exported, with_tasks
from tests.rigs.text.talker import Talker

pytestmark = pytest.mark.long

EXPORTS = {
    "optimum, float32": exported.smol_float32,
    "optimum, float16": exported.smol_float16,
    "optimum, merged": exported.smol_merged,
    "builder, float32": lambda: exported.smol_by_builder("fp32") / "model.onnx",
    "builder, float16": lambda: exported.smol_by_builder("fp16") / "model.onnx",
    "builder, int4": exported.smol_int4,
}
# Longer than one chunk.
STORY = "My name is Ada. " + "I like long walks by the river, and I keep three red hens. " * 4


def set_up(model, folder):
    for path in model.parent.glob("*.*"):
        (folder / path.name).symlink_to(path)
    init(folder / model.name, folder=folder, name="Smol", task="text-generation")
    with_tasks.write_tables(folder)


def logits_in_one_run(model, ids):
    known = {
        "input_ids": np.array([ids]),
        "attention_mask": np.ones((1, len(ids)), np.int64),
        "position_ids": np.arange(len(ids))[None],
        "use_cache_branch": np.array([False]),
    }
    empty = {
        port.name: np.zeros((1, 3, 0, 64), helper.tensor_dtype_to_np_dtype(port.type.element.code))
        for port in read_model(model).inputs
    }
    inputs = {name: known.get(name, past) for name, past in empty.items()}
    return onnxruntime.InferenceSession(model).run(["logits"], inputs)[0][0].astype(np.float32)


@pytest.mark.parametrize("name", EXPORTS)
def test_a_conversation_on_a_first_and_a_later_load(talker, tmp_path, name):
    model, launches = EXPORTS[name](), []
    set_up(model, tmp_path)
    for _ in range(2):
        talker.load(tmp_path)
        talker.open("Answer in one sentence.")
        messages = (STORY, "What is the capital of France?")
        launches.append([talker.send(message, max_tokens=12) for message in messages])

    first, second = launches[0]
    assert launches[1] == launches[0]
    assert "Paris" in second.text
    assert second.cached >= len(first.prompt) > 64
    logits = logits_in_one_run(model, second.prompt + second.tokens)[len(second.prompt) - 1 : -1]
    behind = logits.max(1) - logits[np.arange(len(logits)), second.tokens]
    assert behind.max() < (1e-3 if "float32" in name or "merged" in name else 0.5)


@pytest.mark.parametrize("name", ["builder, int4", "optimum, float32"])
def test_a_cache_costs_memory_as_it_fills_and_until_it_is_closed(tmp_path, name):
    set_up(EXPORTS[name](), tmp_path)
    with Talker() as talker:
        talker.load(tmp_path)
        talker.open()
        for message in (STORY, STORY * 4):
            tokens = len(talker.send(message, max_tokens=1).prompt)
        held = talker.private_bytes()
        talker.close()

        assert 256 < tokens < 450
        assert held - talker.private_bytes() == pytest.approx(tokens * 45 * KIB, abs=MIB)
