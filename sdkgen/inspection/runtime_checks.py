"""Whether the chosen ONNX Runtime can load a model."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sdkgen.inspection.contents import Contents
from sdkgen.inspection.findings import Deployment, Finding, listing
from sdkgen.inspection.operators import ONNX_DOMAIN, OperatorUse, schema_of
from sdkgen.inspection.runtimes import Kernel, Runtime, runtimes, runtimes_from
from sdkgen.model.graphs import EXTENSION_DOMAINS

_X86_DOMAIN = "com.microsoft.nchwc"
_OWN_DOMAINS = (
    ONNX_DOMAIN,
    "ai.onnx.ml",
    "ai.onnx.preview",
    "ai.onnx.preview.training",
    "com.microsoft",
    _X86_DOMAIN,
)
_PROVIDER_CONTEXT = ("com.microsoft", "EPContext")
_REMOVED_AT_LOAD = ("Constant", "Dropout")
# ONNX Runtime's build script leaves these out whenever it builds for Android.
_TYPES_NOT_ON_ANDROID = ("float8", "float4")


def runtime_findings(model: Contents, deployment: Deployment) -> Iterator[Finding]:
    yield from _foreign_operators(model, deployment)
    yield from _android_types(model, deployment)
    candidates = runtimes_from(deployment.runtime)
    if not candidates:
        yield Finding(
            "warning",
            "UNKNOWN_RUNTIME",
            f"sdkgen knows ONNX Runtime up to {runtimes()[-1].release}, so it has not checked the "
            f"IR version, opsets and kernels against {deployment.runtime}.",
            f"Run `sdkgen verify --runtime {deployment.runtime}`, or update sdkgen.",
        )
        return
    yield from _versions(model, deployment.runtime, candidates)
    # An opset that is too new is one problem, not one for each operator in it.
    if able := _with_its_opsets(model, candidates):
        yield from _kernels(model, able)


def _opsets_above(model: Contents, runtime: Runtime) -> list[str]:
    return [name for name, most in runtime.opsets.items() if model.opsets.get(name, 0) > most]


def _with_its_opsets(model: Contents, candidates: Sequence[Runtime]) -> list[Runtime]:
    return [runtime for runtime in candidates if not _opsets_above(model, runtime)]


def _fix(able: Sequence[Runtime], other: str) -> str:
    if not able:
        return f"{other[0].upper()}{other[1:]}."
    return f"Set the runtime to {able[0].release} or later, or {other}."


def _versions(model: Contents, version: str, candidates: Sequence[Runtime]) -> Iterator[Finding]:
    chosen, ir_version = candidates[0], model.ir_version or 0
    if ir_version > chosen.ir_version:
        yield Finding(
            "error",
            "IR_VERSION",
            f"The model has IR version {ir_version}, and ONNX Runtime {version} reads up to "
            f"{chosen.ir_version}.",
            _fix(
                [runtime for runtime in candidates if runtime.ir_version >= ir_version],
                f"save the model with `model.ir_version = {chosen.ir_version}`",
            ),
        )
    for domain in _opsets_above(model, chosen):
        yield Finding(
            "error",
            "OPSET",
            f"The model has opset {model.opsets[domain]} of {domain}, and ONNX Runtime {version} "
            f"runs up to {chosen.opsets[domain]}.",
            _fix(
                _with_its_opsets(model, candidates),
                f"export the model with opset {chosen.opsets[domain]} or lower",
            ),
        )


def _kernels(model: Contents, candidates: Sequence[Runtime]) -> Iterator[Finding]:
    chosen, reported = candidates[0], set()
    for use in model.uses:
        if use.opset is None or _can_run(use, chosen) or (use.title, use.types) in reported:
            continue
        reported.add((use.title, use.types))
        problem = f"ONNX Runtime {chosen.release} has no kernel for {use.located_title}"
        if kernels := _of_version(use, chosen):
            refused = _refused_types(use, kernels[0])
            taken = sorted(kernels[0].types[refused[0][0]])
            problem += f" on {listing(element for _, element in refused)}."
            other = f"export or quantize it with a type that has one: {', '.join(taken)}"
        else:
            problem += f" in opset {use.opset}."
            other = "export the model with another opset or without that operator"
        later = [runtime for runtime in candidates if _can_run(use, runtime)]
        yield Finding("error", "NO_KERNEL", problem, _fix(later, other))


def _can_run(use: OperatorUse, runtime: Runtime) -> bool:
    if use.domain not in _OWN_DOMAINS or (use.domain, use.name) == _PROVIDER_CONTEXT:
        return True
    schema = schema_of(use.domain, use.name, use.opset) if use.domain == ONNX_DOMAIN else None
    # An operator that ONNX defines by others is replaced by them.
    if schema and (
        use.name in _REMOVED_AT_LOAD or schema.has_function or schema.has_context_dependent_function  # type: ignore[attr-defined]
    ):
        return True
    return any(not _refused_types(use, kernel) for kernel in _of_version(use, runtime))


def _of_version(use: OperatorUse, runtime: Runtime) -> list[Kernel]:
    schema = schema_of(use.domain, use.name, use.opset)
    version = schema.since_version if schema else use.opset or 0
    return [
        kernel
        for kernel in runtime.kernels.get((use.domain, use.name), ())
        if kernel.first <= version <= (kernel.last or (kernel.first if schema else version))
    ]


def _refused_types(use: OperatorUse, kernel: Kernel) -> list[tuple[str, str]]:
    return [
        (constraint, element)
        for constraint, element in use.types
        if constraint in kernel.types
        and element not in kernel.types[constraint]
        # The runtime casts to float32 around an operator that has no half kernel.
        and not (element == "float16" and "float" in kernel.types[constraint])
    ]


def _titles(uses: Iterable[OperatorUse]) -> str:
    return listing(use.located_title for use in uses)


def _foreign_operators(model: Contents, deployment: Deployment) -> Iterator[Finding]:
    by_domain = defaultdict(list)
    for use in model.uses:
        by_domain[use.domain].append(use)
    for domain, uses in by_domain.items():
        if domain == _X86_DOMAIN:
            yield Finding(
                "error" if deployment.on_android or deployment.on_ios else "warning",
                "X86_ONLY_OPERATOR",
                f"The model was optimized for an x86 processor, and uses {_titles(uses)}.",
                "Ship the original model, or optimize it at the basic or extended level.",
            )
        elif domain in EXTENSION_DOMAINS:
            if not deployment.options.get("use_extensions"):
                yield Finding(
                    "warning",
                    "CUSTOM_OPERATOR",
                    f"The model uses operators of onnxruntime-extensions: {_titles(uses)}.",
                    "Make the app depend on that package, and set the option use_extensions.",
                )
        elif domain not in _OWN_DOMAINS:
            yield Finding(
                "warning",
                "CUSTOM_OPERATOR",
                f"The model uses custom operators: {_titles(uses)}.",
                "Build their library for every platform and name it in the load options, "
                "or export the model without them.",
            )
    if any((use.domain, use.name) == _PROVIDER_CONTEXT for use in model.uses):
        yield Finding(
            "warning",
            "PROVIDER_CONTEXT",
            "The model holds EPContext nodes, which only the provider that compiled them can run.",
            "Load it with that provider, on the kind of device that it was compiled for.",
        )


def _android_types(model: Contents, deployment: Deployment) -> Iterator[Finding]:
    types = {element for use in model.uses for _, element in use.types}
    types |= model.weights.bytes_by_type.keys()
    missing = sorted(name for name in types if name.startswith(_TYPES_NOT_ON_ANDROID))
    if missing and deployment.on_android:
        yield Finding(
            "error",
            "TYPE_NOT_ON_ANDROID",
            f"The model uses {listing(missing)}, which ONNX Runtime leaves out on Android.",
            "Quantize it to integers, or leave Android out of the targets.",
        )
