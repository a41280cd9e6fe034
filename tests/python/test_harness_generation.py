"""The verdicts on made-up replies. tests/native/test_verify_generation.py has real ones."""

import json
from dataclasses import replace

import numpy as np
import pytest

from sdkgen.cases import Case, Limits
from sdkgen.harness.inputs.prompts import ReferencePrompts
from sdkgen.harness.judging.baseline import against_baseline
from sdkgen.harness.judging.budgets import generation_excesses
from sdkgen.harness.protocol.calls import Call, Decoding, Method
from sdkgen.harness.protocol.replies import LiveReplies, Reply, without_reply_lines
from sdkgen.harness.reports.html import to_html
from sdkgen.harness.reports.junit import to_junit
from sdkgen.harness.reports.terminal import print_report
from sdkgen.harness.results import CaseResult, Report, Step
from sdkgen.harness.steps.generation.replies import ReplyRules
from sdkgen.harness.steps.generation.scores import Choice, Rounding, ScoreReference
from sdkgen.harness.subject import read_subject
from sdkgen.project.layers import load_project
from sdkgen.sizes import MIB
from tests.rigs.models import language
from tests.rigs.models.language import END, START, ids_of

CHAT = Call(Method.CHAT, Step.GENERATION, ("one", "two"), (END, "b"), number=4, decoding=Decoding())
MEASURED = CaseResult.of(
    Case(),
    "passed",
    first_token_ms=123.4,
    tokens_per_second=56.7,
    generation_private_peak_bytes=89 * MIB,
)


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("language")
    proto, stop = language.language_model("plain"), f'stop_tokens = ["{END}"]'
    language.write_language_project(folder, proto, context=80, more=stop)
    subject = read_subject(folder / "model.onnx")
    return subject, load_project(folder / "sdkgen.toml").models["M"].choices_for(subject.spec).tasks


@pytest.fixture(scope="module")
def rules(planned):
    _, tasks = planned
    return ReplyRules(ReferencePrompts(tasks.text, tasks.generation.chat), tasks.generation, 80)


def reply(prompt=(1,), generated=f"ok{END}", **changes):
    made = Reply("stop-token", 0, 1.0, 1.0, tuple(prompt), tuple(ids_of(generated)), "ok", ("ok",))
    return replace(made, **changes)


def test_a_prompt_must_keep_a_spelling_as_text_and_reuse_the_cache(rules):
    def prompt(spelling):
        return [*ids_of(f"{START}user:"), *spelling, *ids_of(f"{END}\n{START}assistant:")]

    first = prompt(ids_of(END[:2]) + ids_of(END[2:]))
    second = first + ids_of(f"ok{END}\n") + prompt(ids_of("b"))
    right = [reply(first), reply(second, cached_count=len(first) + 1)]

    special, uncached = rules.prompt_problems(CHAT, [reply(prompt(ids_of(END))), reply(second)])

    assert list(rules.prompt_problems(CHAT, right)) == [None, None]
    assert special.startswith("from token 6 on, the SDK gives the ids")
    assert uncached == "it took 0 tokens from its cache, expected 6"


@pytest.mark.parametrize(
    ("made", "problem"),
    [
        (reply(), None),
        (reply(generated=f"{END}a{END}"), "expected stop-token after 1"),
        (reply(generated="abcd"), "expected token-limit after 4"),
        (reply([1] * 78, "abc", reason="context-full"), "expected context-full after 2"),
        (reply(generated="a", reason="token-limit"), "should have gone on"),
    ],
)
def test_a_reply_must_end_where_it_should(rules, made, problem):
    found = rules.ending_problem(CHAT, made)

    assert found is None if problem is None else found.endswith(problem)


def test_a_stream_must_add_up_to_the_decoded_text(rules):
    cut = reply(generated="ok😀", reason="token-limit")

    assert rules.text_problem(CHAT, replace(cut, generated=cut.generated[:-1])) is None
    assert "decodes 'ok😀'" in rules.text_problem(CHAT, cut)
    assert "its pieces are ['o']" in rules.text_problem(CHAT, reply(pieces=("o",)))


def test_only_a_near_tie_may_lose_to_the_best_token(planned):
    subject, tasks = planned
    scores = language.logits_of(list(range(200)))
    ranked, order = -scores.copy(), (-scores).argsort(axis=1)
    ranked.sort(axis=1)
    gaps = ranked[:, 1] - ranked[:, 0]
    near, far = int(gaps.argmin()), int(abs(gaps - 0.1).argmin())
    replies = [(tuple(range(at + 1)), (int(order[at, 1]),)) for at in (near, far)]

    choices, _ = ScoreReference(subject, tasks.text, tasks.generation, (), {}).choices(replies)

    assert [choice.ok for [choice] in choices] == [True, False]
    assert [c.shortfall for [c] in choices] == pytest.approx(gaps[[near, far]], abs=1e-3)


def test_rounding_excuses_a_few_close_steps_and_not_many():
    moves, leads = [0.2, 0.3, 0.5], np.array([0.1, 0.2, 0.9, 0.9, 5.0])

    few, many = (Rounding.of(moves, leads, lost) for lost in ([0.1, 0.2, 0.9], [0.9, 0.9]))

    assert few.problem is None
    assert many.problem.endswith("they score 1.8 lower, where rounding explains 1.3")
    choices = [Choice(0, 0.9, 0.01, 4), Choice(0, 1.1, 0.01, 4), Choice(0, 0.9, 0.01, 0.8)]
    assert [few.allowing(choice).ok for choice in choices] == [True, False, False]


def test_lines_are_found_in_any_cut_of_the_output_and_the_rest_is_told_at_the_end():
    lines = ["sdkgen-piece;c3a90a", "sdkgen-reply;2;0;1.5;1.0E-4;1,2;3;c3a90a", "sdkgen-piece;61"]
    output = f"A warning {lines[0]}\r\nsdkgen-piece;zz\n{lines[1]}\n"
    live = LiveReplies((events := []).append)

    for byte in output.encode():
        live.take_output(bytes([byte]))
    live.finish([[np.array(lines, object)]])

    assert events == ["é\n", Reply("token-limit", 0, 1.5, 1e-4, (1, 2), (3,), "é\n"), "a"]
    assert without_reply_lines(output) == "A warning sdkgen-piece;zz\n"


def test_budgets_hold_at_their_figures_and_need_them():
    met = Limits(max_private=89 * MIB, max_first_token_ms=123.4, min_tokens_per_second=56.7)
    missed = Limits(max_private=88 * MIB, max_first_token_ms=123, min_tokens_per_second=57)

    assert list(generation_excesses(MEASURED, met)) == []
    assert len(list(generation_excesses(MEASURED, missed))) == 3
    assert len(list(generation_excesses(CaseResult.of(Case(), "passed"), met))) == 2


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"tokens_per_second": 500, "first_token_ms": 140}, None),
        ({"tokens_per_second": 40}, "The time for each token rose from 17.6 ms to 25.0 ms."),
        ({"first_token_ms": 200}, "The time to the first token rose from 123.4 ms to 200.0 ms."),
        (
            {"generation_private_peak_bytes": 120 * MIB},
            "Private memory while generating rose from 89.0 MiB to 120.0 MiB.",
        ),
    ],
)
def test_a_baseline_guards_the_figures(changes, reason):
    [case] = against_baseline(Report("m", (replace(MEASURED, **changes),)), [MEASURED]).cases

    assert case.reason == reason


def test_every_report_has_the_figures(capsys):
    report = Report("m", (MEASURED,))

    print_report(report)

    assert CaseResult.from_json(json.loads(report.to_json())["cases"][0]) == MEASURED
    for text in (capsys.readouterr().out, to_html(report), to_junit(report)):
        assert [figure for figure in ("123.4 ms", "56.7", "89.0 MiB") if figure not in text] == []
