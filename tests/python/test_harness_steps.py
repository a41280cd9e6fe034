"""The verdicts on made-up answers. tests/native/test_verify_tasks.py has real ones."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageCms

from sdkgen.cases import Case, Limits
from sdkgen.harness.inputs.raw import PictureFile
from sdkgen.harness.inputs.tokens import Batch, Row
from sdkgen.harness.protocol.calls import Call, Method
from sdkgen.harness.reports.html import to_html
from sdkgen.harness.reports.junit import to_junit
from sdkgen.harness.reports.terminal import print_report
from sdkgen.harness.results import CaseResult, Report, Step, StepVerdict
from sdkgen.harness.steps.answer_reference import Expected
from sdkgen.harness.steps.answers import Criteria, compare_embeddings, compare_labels, criteria_for
from sdkgen.harness.steps.checks import TokenCheck
from sdkgen.harness.steps.pictures import compare_picture, picture_checks
from sdkgen.harness.steps.texts import compare_tokens
from sdkgen.schema.element_types import BY_NAME
from sdkgen.tasks.spec import Classification, PictureInput, Tasks

FLOAT = BY_NAME["float32"]
SCORES = np.array([0.4, 0.2, 0.15, 0.1, 0.0501, 0.05, 0.01])
LETTERS = Classification("logits", FLOAT, "softmax", tuple("abcdefg"))


def labels_problem(indices, names=None, scores=None, criteria=None):
    names = list(names or (LETTERS.labels[i] for i in indices))
    answer = [np.array(indices), np.array(names, object), np.array(scores or SCORES[indices])]
    expected = Expected(SCORES, np.full(7, 1e-3))
    return compare_labels(answer, expected, LETTERS, criteria or Criteria()).problem


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (([0, 1, 2, 3, 6],), "'e' is missing"),
        (([0, 1, 2, 3],), "expected 5 different ones"),
        (([0, 1, 2, 3, 3],), "expected 5 different ones"),
        (([1, 0, 2, 3, 4],), "not the first"),
        (([0, 1, 2, 3, 4], "abcdf"), "label 4 is called 'f', expected 'e'"),
        (([0, 1, 2, 3, 4], None, [0.4, 0.2, 0.14, 0.1, 0.05]), "'c' scores 0.14, expected 0.15"),
        (([0, 1, 2, 3, 4], None, [0.4, 0.2, 0.15, 0.1, np.nan]), "'e' scores nan"),
    ],
)
def test_wrong_labels_are_explained(answer, problem):
    assert problem in labels_problem(*answer)


def test_labels_that_are_as_good_as_equal_may_swap():
    assert labels_problem([0, 1, 2, 3, 5]) is None


def test_a_least_cosine_replaces_an_embeddings_tolerance():
    expected = [Expected(np.array([0.6, 0.8]), np.full(2, 1e-3))]

    def problem(vector, **limits):
        criteria = criteria_for("out", "float32", Limits(**limits))
        return compare_embeddings([np.array(vector, "f")], expected, criteria).problem

    assert "is 0.62 and should be 0.6" in problem([0.62, 0.79])
    assert "should be" in problem([0.62, 0.79], min_top1={"*": 0.5})
    assert problem([0.62, 0.79], min_cosine={"out": 0.99}) is None
    assert "cosine similarity is 0.96" in problem([0.8, 0.6], min_cosine={"*": 0.99})
    assert "NaN" in problem([0.6, np.nan], min_cosine={"*": 0.99})


def test_padding_on_the_wrong_side_names_its_text():
    rows = [Row([2, 5, 3], [0] * 3), Row([2, 3], [0] * 2)]
    left, right = (Batch.of(rows, 0, side) for side in ("left", "right"))
    check = TokenCheck(Call(Method.ENCODE_BATCH, Step.TOKENS, ("one", "two")), left)

    compared = compare_tokens(check, [right.ids, right.mask, right.type_ids])

    assert compared.sample == 1
    assert "ids [2, 3, 0] of 3, and the tokenizers package [0, 2, 3]" in compared.problem


@pytest.fixture
def checks_of(tmp_path):
    def make(picture, **options):
        picture.save(tmp_path / "a.png", **options)
        tasks = Tasks(pictures=(PictureInput("image", FLOAT, 4, 4, fit="letterbox"),))
        return picture_checks([PictureFile("a", tmp_path / "a.png")], tasks, tmp_path).with_files

    return make


PLACEMENT = np.array([8, 4, 0, -2, 200, 198])


def test_raw_pixels_are_held_more_tightly_than_a_decoded_file(checks_of):
    pixels, file = checks_of(Image.new("RGB", (8, 4), "olive"))
    [right] = pixels.expected
    one_off = right.copy()
    one_off[0, 1, 2, 3] += 3

    assert compare_picture(pixels, [right + 1, PLACEMENT]).problem is None
    assert "at [0, 1, 2, 3], is 131.0" in compare_picture(pixels, [one_off, PLACEMENT]).problem
    assert compare_picture(file, [one_off, PLACEMENT]).problem is None
    assert "3 levels from Pillow's" in compare_picture(file, [right + 3, PLACEMENT]).problem


def test_a_wrong_way_back_to_the_picture_fails(checks_of):
    check, _ = checks_of(Image.new("RGB", (8, 4)))

    def problem(numbers):
        return compare_picture(check, [check.expected[0], np.array(numbers)]).problem

    assert "size is [4, 8], expected [8, 4]" in problem([4, 8, *PLACEMENT[2:]])
    assert "at (0.0, 0.0) in the picture, expected (0.0, -2.0)" in problem([8, 4, 0, 0, 200, 200])


def test_a_decoder_may_apply_a_colour_profile_or_not(checks_of):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    _, check = checks_of(Image.new("RGB", (8, 4), "red"), icc_profile=swapped)

    def passes(channel):
        tensor = np.zeros((1, 3, 4, 4), "f")
        tensor[0, channel, 1:3] = 255
        return compare_picture(check, [tensor, PLACEMENT]).problem is None

    assert list(map(passes, range(3))) == [True, True, False]


def test_every_report_shows_the_steps_as_text(capsys):
    steps = (
        StepVerdict("tokens", True, 4, 0.0),
        StepVerdict("pixels", True, 2, 1.0),
        StepVerdict("labels", False, 2, 0.25, "'<b>\x1b' is missing"),
    )
    case = CaseResult.of(Case(), "failed", steps=steps, reason=steps[2].reason)
    report = Report("m.onnx", (case,))

    print_report(report)

    printed, page = capsys.readouterr().out, to_html(report)
    assert "equal  1.00 levels   wrong" in printed
    assert "Step 'labels': failed, 2 calls, error 2.5e-01" in to_junit(report)
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    assert "\x1b" not in printed + page
    assert CaseResult.from_json(json.loads(report.to_json())["cases"][0]) == case
    assert "Step" not in to_junit(Report("m.onnx", (replace(case, steps=()),)))
