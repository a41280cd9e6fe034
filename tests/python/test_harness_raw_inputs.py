"""Texts and pictures on their way into `verify` and `run`, up to where an SDK would be built."""

import codecs

import numpy as np
import pytest
from onnx.numpy_helper import from_array
from PIL import Image

import sdkgen as api
from sdkgen.errors import BadInputError
from sdkgen.harness.asking import Answers, Label, Result
from sdkgen.harness.inputs.pictures import open_picture
from sdkgen.harness.inputs.raw import read_lines
from sdkgen.harness.plan import Request, make_plan
from sdkgen.harness.subject import read_subject
from tests.rigs import models
from tests.rigs.models import with_tasks


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return with_tasks.write_project(tmp_path_factory.mktemp("tasks"))


@pytest.fixture
def plan(config, tmp_path):
    def make(name, *data, **how):
        model = api.load_project(config).models[name]
        subject = read_subject(model.path)
        request = Request(data=data, choices=model.choices_for(subject.spec), **how)
        (tmp_path / "scratch").mkdir(exist_ok=True)
        return make_plan(subject, request, (), tmp_path / "scratch")

    return make


def sample_names(plan):
    return [sample.name for sample in plan.expectation.samples]


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r"),
    ],
)
def test_lines_are_read_however_they_were_saved(tmp_path, mark, encoding, newline):
    path = tmp_path / "LINES.TXT"
    path.write_bytes(mark + newline.join(["é 😀", "", " a\u2028b ", " ", ""]).encode(encoding))

    assert [(text.name, text.text) for text in read_lines(path)] == [
        (f"line 1 of {path}", "é 😀"),
        (f"line 3 of {path}", " a\u2028b "),
    ]


def test_a_folder_gives_its_pictures_and_names_what_it_leaves_out(plan, tmp_path):
    folder = tmp_path / "photos"
    for shade, name in enumerate(["10.JPG", "2.Jpeg", "cats/a.PNG", "cats/b.webp"]):
        (folder / name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (20, 20), (60 * shade, 0, 9)).save(folder / name)
    for name in (".DS_Store", "._2.Jpeg", "Thumbs.db", "notes.txt"):
        (folder / name).write_bytes(b"\0")

    made = plan("Colours", folder)

    names = ["2.Jpeg", "10.JPG", "cats/a.PNG", "cats/b.webp"]
    assert sample_names(made) == [str(folder / name) for name in names]
    rare, left_out = made.notes
    assert "b.webp, and the SDK got only raw pixels" in rare
    assert left_out == f"Left out of the data: '{folder}/notes.txt'."


def test_of_too_many_pictures_some_from_all_over_are_checked(plan, tmp_path, monkeypatch):
    monkeypatch.setattr("sdkgen.harness.steps.plan._MOST_PICTURES", 2)
    for number in range(4):
        Image.new("L", (4, 4), 50 * number).save(tmp_path / f"{number}.png")

    made = plan("Colours", tmp_path)

    assert sample_names(made) == [str(tmp_path / "0.png"), str(tmp_path / "2.png")]
    assert made.notes == ("Checked 2 of the 4 pictures, evenly spread.",)


def test_tensors_or_sizes_of_the_users_replace_the_built_in_texts_as_inputs(plan):
    ids = np.array([[2, 5, 3]])

    assert "built-in" in sample_names(plan("Sentiment"))[0]
    assert "generated" in sample_names(plan("Sentiment", dims={"tokens": [9]}))[0]
    given = plan("Sentiment", {"input_ids": ids, "attention_mask": ids > 0})
    assert sample_names(given)[0] == "the given inputs"
    assert "built-in" in given.steps.with_pixels[0].call.sample_names


def test_an_outdated_table_beside_the_model_is_named(plan, config):
    beside = config.with_name("sentiment.onnx.tokenizer")
    table = beside.read_bytes()
    assert plan("Sentiment").notes == ()
    beside.write_bytes(table[:-1])

    made = plan("Sentiment")

    assert made.table.read_bytes() == table
    assert f"{beside} is not the table" in made.notes[0]


@pytest.fixture
def bad_files(tmp_path):
    Image.effect_noise((64, 64), 50).save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:900])
    (tmp_path / "page.jpg").write_text("<html>")
    (tmp_path / "latin.txt").write_bytes("café".encode("latin-1"))
    (tmp_path / "blank.txt").write_text("\n \n")
    (tmp_path / "empty").mkdir()


@pytest.mark.usefixtures("bad_files")
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("verify Embedder --data latin.txt", "latin.txt is not UTF-8"),
        ("verify Embedder --data blank.txt", "blank.txt has no text"),
        ("verify Embedder --data absent.txt", "Cannot read absent.txt"),
        ("verify Embedder --data whole.png", "no input of the model takes one"),
        ("verify Colours --data blank.txt", "the model has no tokenizer"),
        ("verify Colours --data empty", "Give a folder of JPEG or PNG files"),
        ("verify Colours --data .", "Cannot decode the picture cut.png"),
        ("verify Colours --data whole.png --dim batch=2", "Give one."),
        ("run Embedder", "with --text TEXT or --image FILE"),
        ("run --text a --image whole.png", "No task takes both"),
        ("run --text a", "Embedder, Sentiment, Chat and Writer take --text. Name one"),
        ("run Embedder --image whole.png", "does text-embedding. Give it --text, not --image"),
        ("run Colours --text a", "Give it --image, not --text"),
        ("run Detector --text a", "detector.onnx has no task"),
        ("run Embeder --text a", "Did you mean"),
        ("run absent.onnx --text a", "does not exist"),
        ("run Embedder --text a --max-tokens 5", "which generates none"),
        ("run Embedder --text a --seed 0", "--seed is for generated text"),
        ("run Writer --text a --top-p 0", "--top-p is 0.0. Give a number above 0"),
        ("run Writer --text a --temperature nan", "--temperature is nan"),
        ("run Writer --text a --max-tokens 9999999999", "a whole number from 1 to"),
        ("run Writer --text a --system b", "--system needs a chat template"),
        ("run Embedder --text caf\udce9", "Text 1 is not valid Unicode"),
        ("run --image page.jpg", "page.jpg: it is not in a format that Pillow reads"),
        ("run --image cut.png", "Cannot decode the picture cut.png"),
        ("run --image absent.png", "There is no picture absent.png"),
        ("run --image empty", "empty is a folder"),
        ("run --image whole.png --json whole.png", "would be lost"),
        ("run --image whole.png --device simulator --binding jni", "iOS has no Java VM"),
    ],
)
def test_bad_input_is_refused_by_name(sdkgen, config, line, words):
    assert words in sdkgen(*line.split(), "--config", config, exit_code=2)


def test_a_limit_that_the_model_cannot_take_is_named(tmp_path):
    config = with_tasks.write_project(tmp_path)
    short = with_tasks.sentiment()
    short.graph.node.insert(0, models.node("Add", ["input_ids", "two_positions"], ["placed"]))
    short.graph.node[1].input[1] = "placed"
    short.graph.initializer.append(from_array(np.array([[0, 0]]), "two_positions"))
    models.save(short, tmp_path / "sentiment.onnx")

    with pytest.raises(BadInputError, match=r"(?s)built-in English text.*text\.max_tokens"):
        api.verify(api.load_project(config, models="Sentiment"))


def test_the_answers_of_a_fake_sdk_stay_text(sdkgen, config, monkeypatch, tmp_path):
    labels = [Label("[red]\x1b[2J:smile:", 0.5), Label("two\nlines", float("nan"))]
    answers = Answers((Result(tokens=[2, 3], labels=labels),))
    monkeypatch.setattr("sdkgen.project.running.ask", lambda *_: answers)

    printed = sdkgen("run", "Sentiment", "--text=[b]\x07", "--config", config, "--json=a.json")

    assert printed.splitlines() == [
        r'"[b]\x07"',
        "  tokens (2): 2 3",
        r"  0.5000  [red]\x1b[2J:smile:",
        r"  nan  two\nlines",
    ]
    assert r'{"label": "two\nlines", "score": null}' in (tmp_path / "a.json").read_text()
    assert (
        sdkgen("run", "Sentiment", "--text=a", "--config", config, "--json=-") == answers.to_json()
    )


def test_a_photo_may_be_as_large_as_an_sdk_takes(tmp_path):
    Image.new("1", (16320, 12240)).save(tmp_path / "large.tif")
    (tmp_path / "huge.pbm").write_bytes(b"P4 16385 16384 ")

    assert open_picture(tmp_path / "large.tif").width == 16320
    with pytest.raises(BadInputError, match="over 268 megapixels"):
        open_picture(tmp_path / "huge.pbm")
