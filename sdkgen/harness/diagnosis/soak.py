"""Runs a model many times with new inputs, to see whether its memory settles."""

from dataclasses import replace

from sdkgen.harness.failure import Failure
from sdkgen.harness.judging.expectation import SPARE_BYTES, Expectation
from sdkgen.harness.judging.growth import SOAK_RUNS, growth_per_run
from sdkgen.harness.launcher import Launcher
from sdkgen.harness.protocol.value_file import Values, byte_count
from sdkgen.harness.results import CaseResult
from sdkgen.sizes import format_size
from sdkgen.timeouts import MAX_SECONDS


def soaked(result: CaseResult, launcher: Launcher, expectation: Expectation) -> CaseResult:
    samples = _new_inputs(expectation)
    runs = max(SOAK_RUNS, len(samples))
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


def _new_inputs(expectation: Expectation) -> list[Values]:
    """From the largest down, so that no run needs more memory than an earlier one has taken."""
    samples = list(expectation.samples)
    if recipe := expectation.recipe:
        count = min(SOAK_RUNS, SPARE_BYTES // max(1, byte_count(samples[0].inputs)))
        samples += map(recipe.sample, range(len(samples), count))
    return sorted((sample.inputs for sample in samples), key=byte_count, reverse=True)
