"""A short conversation with SmolLM2, for the tests on the host and over adb."""

from itertools import pairwise

import sdkgen
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.harness.launcher import Launcher
from sdkgen.harness.protocol.replies import replies_in
from tests.rigs.models import exported

SMOL_EXPORTS = {
    "optimum": lambda: exported.smol_float32().parent,
    "builder-int4": lambda: exported.smol_by_builder("int4"),
}
MESSAGES = [
    "What is the capital of France?",
    "My name is Ada. What is the capital of Japan?",
    "What is my name?",
]


def initialized(export, folder):
    return sdkgen.init([export], folder=folder, name="Real", package="com.example.real")


def launching_twice(monkeypatch):
    """Makes `sdkgen.run` answer from a second launch, after a first that chose the same tokens."""

    def tokens(outcome):
        assert (outcome.failure, outcome.text("runtime")) == (None, DEFAULT_RUNTIME)
        return [reply.generated for answer in outcome.answers for reply in replies_in(answer)]

    def launch(launcher, job):
        quiet = launcher.job_of_calls(job.calls)
        first, *second = launcher.launch_twice(quiet, job)
        assert tokens(first) == tokens(*second)
        return second[0]

    monkeypatch.setattr(Launcher, "launch", launch)


def hold_conversation(config, monkeypatch, **where):
    launching_twice(monkeypatch)
    pieces = []
    how = {"conversation": True, "max_tokens": 16, "on_text": pieces.append, **where}

    results = sdkgen.run(sdkgen.load_project(config), texts=MESSAGES, **how).results

    print("", *(f"{r.text!r} {r.cached_token_count} {r.reason}" for r in results), sep="\n")
    for result, answer in zip(results, ("Paris", "Tokyo", "Ada"), strict=True):
        assert answer in result.text
    assert "".join(pieces) == "".join(result.text for result in results)
    assert len(pieces) > 3 * len(results)
    for earlier, later in pairwise(results):
        read = len(earlier.tokens) + len(earlier.generated_tokens) - 1
        assert later.cached_token_count == read
