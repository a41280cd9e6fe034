"""What `generate`, `pack` and `inspect` write for a model with a task."""

import json
import re
from contextlib import chdir
from pathlib import Path

import onnxruntime
import pytest

from sdkgen.tasks.tokenizer import compile_tokenizer
from tests.rigs import models
from tests.rigs.models import with_tasks

TABLE = Path("m.onnx.tokenizer")
TOKENIZER = Path("tokenizer.json")


@pytest.fixture(autouse=True)
def project(sdkgen):
    models.save(with_tasks.embedder(), Path("m.onnx"))
    with_tasks.write_tokenizer(TOKENIZER)
    sdkgen("init", ".", "--name", "Net", "--target", "jvm")


def test_generate_keeps_the_table_up_to_date(sdkgen):
    assert TABLE.name in sdkgen("generate")
    assert TABLE.read_bytes() == compile_tokenizer(TOKENIZER)
    assert TABLE.name not in sdkgen("generate")

    TABLE.write_bytes(b"old")
    assert TABLE.name in sdkgen("generate", "--check", exit_code=1)
    assert TABLE.read_bytes() == b"old"

    TABLE.unlink()
    sdkgen("generate", "--check")


def test_a_tokenizer_that_is_not_understood_leaves_nothing_behind(sdkgen):
    document = json.loads(TOKENIZER.read_text("utf-8"))
    document["pre_tokenizer"] = {"type": "UnicodeScripts"}
    TOKENIZER.write_text(json.dumps(document))

    assert "UnicodeScripts" in sdkgen("generate", exit_code=2)
    assert not TABLE.exists()
    assert not Path("sdk").exists()


def test_pack_takes_the_projects_tokenizer_or_else_the_table_beside_the_model(sdkgen, tmp_path):
    table = compile_tokenizer(TOKENIZER)
    TABLE.write_bytes(table[:-1])
    with chdir("/"):
        sdkgen("pack", tmp_path / "m.onnx", "-o", tmp_path / "first")
    Path("sdkgen.toml").write_text("not TOML")
    assert "is damaged" in sdkgen("pack", "m.onnx", "-o", "second", exit_code=2)
    TABLE.write_bytes(table)
    assert "no tokenizer unless" in sdkgen("pack", "m.onnx", "-o", "second")

    for folder in ("first", "second"):
        files = json.loads(Path(folder, "m.manifest.json").read_bytes())["files"]
        assert {file["name"]: file["size"] for file in files}[TABLE.name] == len(table)
        assert Path(folder, TABLE).read_bytes() == table


def test_a_fake_read_only_folder_is_refused_for_its_table(sdkgen, monkeypatch):
    monkeypatch.setattr("sdkgen.project.tables.access", lambda *_: False)

    assert "table beside the model" in sdkgen("generate", exit_code=2)


def test_readmes_give_models_of_one_file_name_names_of_their_own(sdkgen):
    for folder in "ab":
        models.save(with_tasks.embedder(), Path(folder, "model.onnx"))
        with_tasks.write_tokenizer(folder / TOKENIZER)
    targets = ["--target", "android", "--target", "ios", "--target", "react-native"]
    sdkgen("init", "One=a", "Other=b", "--name", "Two", "--force", *targets)

    sdkgen("generate")

    for target in ("android", "ios/Two", "react-native"):
        readme = Path("sdk", target, "README.md").read_text("utf-8")
        assert "`Other.onnx.tokenizer`" in readme
        assert re.search("""["']Other.onnx["']""", readme)


def test_the_operator_list_has_the_steps_after_the_model(sdkgen):
    sdkgen("inspect", "--operators", "list", "--runtime", onnxruntime.__version__)

    (steps,) = (line for line in Path("list").read_text().split() if "ReduceL2" in line)
    assert steps.startswith("ai.onnx;18;")
