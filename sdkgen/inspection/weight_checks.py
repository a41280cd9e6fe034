"""Weights that will be widened, or will stay in private memory."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.inspection.contents import Contents
from sdkgen.inspection.findings import Deployment, Finding, listing
from sdkgen.inspection.forecast import DEQUANTIZE_ONCE, UNMAPPABLE, Forecast, Forecaster
from sdkgen.inspection.operators import node_label
from sdkgen.inspection.weight_copies import Copy
from sdkgen.schema.releases import version_numbers
from sdkgen.sizes import MIB, format_size

WORTH_TELLING = 16 * MIB
_QUANTIZE = (
    "Quantize the original model to operators that take integers, as "
    "onnxruntime.quantization.quantize_dynamic does."
)


def weight_findings(
    model: Contents, forecaster: Forecaster | None, deployment: Deployment
) -> Iterator[Finding]:
    if (unmapped := model.weights.total_bytes - model.weights.mapped_bytes) >= WORTH_TELLING:
        yield Finding(
            "warning",
            "NOT_MAPPED",
            f"{format_size(unmapped)} of weights are small, encoded or attributes of operators, so "
            "they are read into private memory.",
            "`sdkgen pack` rewrites encoded numbers so that they map in place.",
        )
    if forecaster:
        forecast = forecaster.forecast(deployment)
        yield from _private_copies(forecast, deployment)
        yield from _over_budget(forecast, deployment)
        yield from _copies_in_runs(forecast, forecaster, deployment)
        yield from _requantized(forecast)
        yield from _halves(forecast)


def by_reason(sizes: Mapping[str, int]) -> str:
    words = {"reordered": "reordered (on x86 only)", "widened": "widened from float16"}
    ordered = sorted(sizes.items(), key=lambda item: -item[1])
    return ", ".join(f"{format_size(size)} {words.get(why, why)}" for why, size in ordered)


def _private_copies(forecast: Forecast, deployment: Deployment) -> Iterator[Finding]:
    ignored = (UNMAPPABLE,) if deployment.on_computers else (UNMAPPABLE, "reordered")
    copies = {why: size for why, size in forecast.private.items() if why not in ignored}
    if sum(copies.values()) < WORTH_TELLING:
        return
    if forecast.providers:
        cause = f"With {listing(forecast.providers)}, nothing is cached"
        fix = "Leave out the option providers, unless `sdkgen verify` shows a gain on a phone."
    elif wanted := forecast.wanted_cache_bytes:
        cause = f"The cache would need {format_size(wanted)}, which is over its budget"
        fix = "Raise the option cache_budget."
    else:
        cause = f"In {forecast.mode} mode, nothing is cached"
        fix = 'Set the option weights to "auto", which maps those copies from the cache.'
    problem = f"{cause}, so copies of weights stay in private memory: {by_reason(copies)}."
    yield Finding("warning", "PRIVATE_WEIGHTS", problem, fix)


def _over_budget(forecast: Forecast, deployment: Deployment) -> Iterator[Finding]:
    needed, budget = sum(forecast.cached.values()), deployment.option("cache_budget")
    if needed - (0 if deployment.on_computers else forecast.cached.get("reordered", 0)) > budget:
        yield Finding(
            "warning",
            "CACHE_BUDGET",
            f"The cache needs about {format_size(needed)} and may have {format_size(budget)}, so a "
            "cached load would fail.",
            'Raise the option cache_budget, or set the option weights to "auto".',
        )


def _copies_in_runs(
    forecast: Forecast, forecaster: Forecaster, deployment: Deployment
) -> Iterator[Finding]:
    if forecast.each_run.total() < WORTH_TELLING:
        return
    largest = max(forecast.in_runs, key=lambda copy: copy.size)
    yield Finding(
        "warning",
        "COPIED_EACH_RUN",
        f"ONNX Runtime {deployment.runtime} copies weights in every run, which takes up to "
        f"{format_size(forecast.run_bytes)} of private memory: {by_reason(forecast.each_run)}. "
        f"The largest copy is for {node_label(largest.step.node)}.",
        _fix_in_settings(forecaster, deployment) or _fix_in_model(largest),
    )


def _fix_in_settings(forecaster: Forecaster, deployment: Deployment) -> str | None:
    """The first change after which the forecast has no such copies."""
    changes = []
    for name in ("weights", "optimization", "cache_budget"):
        others = dict(deployment.options)
        if others.pop(name, None) is not None:
            changes.append((f"Leave out the option {name}.", replace(deployment, options=others)))
    if version_numbers(deployment.runtime) < version_numbers(DEFAULT_RUNTIME):
        newer = replace(deployment, runtime=DEFAULT_RUNTIME)
        changes.append((f"Set the runtime to {DEFAULT_RUNTIME}.", newer))
    for fix, changed in changes:
        if forecaster.forecast(changed).each_run.total() < WORTH_TELLING:
            return fix
    return None


def _fix_in_model(copy: Copy) -> str:
    if copy.reason != "dequantized":
        return "Store that weight in float32, in the shape in which the node uses it."
    if copy.step.operator == "MatMulNBits":
        return "Give the MatMulNBits nodes accuracy_level = 4, and use cached weights."
    return (
        f'{_QUANTIZE} Or set the config entry {DEQUANTIZE_ONCE} = "1". The first load then makes '
        "all the floats, and later ones map them from the cache."
    )


def _requantized(forecast: Forecast) -> Iterator[Finding]:
    if (size := forecast.rewritten.get("requantized", 0)) >= WORTH_TELLING:
        yield Finding(
            "warning",
            "REQUANTIZED_WEIGHTS",
            f"{'The first' if forecast.mode == 'cached' else 'Every'} load rewrites "
            f"{format_size(size)} of weights from DequantizeLinear to MatMulNBits, with about "
            "twice that or more in private memory.",
            _QUANTIZE,
        )


def _halves(forecast: Forecast) -> Iterator[Finding]:
    if (size := forecast.rewritten.get("widened", 0)) < 2 * WORTH_TELLING:
        return
    place = "The first load makes it in private memory, and later ones map it from the cache."
    yield Finding(
        "note",
        "HALF_WEIGHTS",
        f"{format_size(size // 2)} of weights are float16. Where the CPU has no half kernel, ONNX "
        f"Runtime uses a float32 copy of {format_size(size)}. "
        + (place if forecast.mode == "cached" else "Every load makes it in private memory."),
        "Ship integer weights to save space, or float32 ones to spare the load that work.",
    )
