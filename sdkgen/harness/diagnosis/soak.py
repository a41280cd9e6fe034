"""Runs a model many times with new inputs, to see whether its memory settles."""

from dataclasses import replace

from sdkgen.harness.failure import Failure
from sdkgen.harness.judging.expectation import SPARE_BYTES, Expectation
from sdkgen.harness.judging.growth import growth_per_run
from sdkgen.harness.launcher import Launcher
from sdkgen.harness.protocol.value_file import Values, byte_count
from sdkgen.harness.results import CaseResult
from sdkgen.sizes import format_size
from sdkgen.timeouts import MAX_SECONDS

_FEWEST_RUNS, _MOST_RUNS = 48, 192
_WANTED_MS = 5000


def soaked(result: CaseResult, launcher: Launcher, expectation: Expectation) -> CaseResult:
    runs = min(max(_FEWEST_RUNS, int(_WANTED_MS / max(1, result.run_ms or 0))), _MOST_RUNS)
    samples = _new_inputs(expectation, runs)
    # What grows with each new input would seem to settle if the inputs came round again.
    runs = len(samples) if len(samples) >= _FEWEST_RUNS else runs
    # The user's timeout is meant for far fewer runs.
    timeout = min(MAX_SECONDS, launcher.limits.timeout + 2 * runs * (result.run_ms or 0) / 1000)
    patient = replace(launcher, limits=replace(launcher.limits, timeout=timeout))
    job = patient.job(samples, timed_runs=runs - 1, kept_runs=0, collects_garbage=True)
    outcome = patient.launch(job)
    if outcome.failure:
        reason = f"In {runs} more runs, made since memory rose: {outcome.failure}"
        failed = result.failing(outcome.failure_kind or Failure.EXCEPTION, reason)
        return replace(failed, log=outcome.log)
    growth = growth_per_run(outcome.numbers("after_run_bytes"))
    if growth is None:
        return result
    return replace(result, growth_bytes_per_run=growth).failing(
        Failure.MEMORY_GROWTH,
        f"Private memory kept growing over {runs} runs, by {format_size(growth)} in each. "
        "Look for a leak in a custom operator or provider, or use fewer different shapes.",
    )


def _new_inputs(expectation: Expectation, wanted: int) -> list[Values]:
    """From the largest down, so that no run needs more memory than an earlier one has taken."""
    samples = list(expectation.samples)
    if recipe := expectation.recipe:
        count = min(wanted, SPARE_BYTES // max(1, byte_count(samples[0].inputs)))
        samples += map(recipe.sample, range(len(samples), count))
    return sorted((sample.inputs for sample in samples), key=byte_count, reverse=True)
