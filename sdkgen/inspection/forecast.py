"""Where a model's weights will be once an SDK has loaded it with the project's options."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from onnx import ModelProto

from sdkgen.codegen.targets import phones_of
from sdkgen.inspection.dataflow import Dataflow
from sdkgen.inspection.findings import Deployment
from sdkgen.inspection.runtimes import runtimes, runtimes_from
from sdkgen.inspection.weight_copies import Copy, Session, WeightCopies
from sdkgen.inspection.weight_sizes import WeightSizes, mappable_weights
from sdkgen.model.skeleton import Skeleton, Weight
from sdkgen.schema.element_types import BY_CODE
from sdkgen.schema.providers import PROVIDERS
from sdkgen.sizes import MIB

DEQUANTIZE_ONCE = "session.disable_quant_qdq"
PROVIDER_COPY, UNMAPPABLE = "copied by the provider", "small or encoded"
# These two are those of core/load/cpu_load.cpp.
_SMALLEST_WORTH_CACHING = MIB
_QUANTIZED_COST = 8


@dataclass(frozen=True)
class Forecast:
    mode: str
    """The weights mode that the load report will name."""
    in_place_bytes: int
    """Weights that are used from the model's file, and of which no copy is made."""
    cached: Mapping[str, int] = field(default_factory=dict)
    """Bytes by the reason for the copy, as are the next two."""
    private: Mapping[str, int] = field(default_factory=dict)
    """What stays while the model is open."""
    rewritten: Mapping[str, int] = field(default_factory=dict)
    """What the optimizer makes, wherever that ends."""
    in_runs: Sequence[Copy] = ()
    providers: Sequence[str] = ()
    """Those beside the CPU."""
    wanted_cache_bytes: int = 0
    """What the cache would hold, if that is more than its budget."""

    @property
    def first_load_bytes(self) -> int:
        """Rewritten weights are in private memory until the first load has saved them."""
        return sum(self.rewritten.values()) if self.mode == "cached" else 0

    @property
    def each_run(self) -> Counter[str]:
        return _by_reason(self.in_runs)

    @property
    def run_bytes(self) -> int:
        """The most at once. A run may start with all nodes that depend on weights alone."""
        inside_nodes = (copy.size for copy in self.in_runs if copy.lasts == "node")
        held = sum(copy.size for copy in self.in_runs if copy.lasts == "run")
        return held + max(inside_nodes, default=0)

    def to_dict(self) -> dict[str, Any]:
        return {
            "mode": self.mode,
            "in_place_bytes": self.in_place_bytes,
            "cached_bytes": sum(self.cached.values()),
            "first_load_bytes": self.first_load_bytes,
            "private_bytes": sum(self.private.values()),
            "run_bytes": self.run_bytes,
        }


class Forecaster:
    def __init__(self, skeleton: Skeleton, sizes: WeightSizes) -> None:
        self._sizes = sizes
        # Without a large weight, there is nothing to follow through the graph.
        self._flow = Dataflow(skeleton.proto if skeleton.weights else ModelProto())
        self._known: dict[Session, WeightCopies] = {}
        self._mappable = {id(weight.tensor): weight for weight in mappable_weights(skeleton)}
        self._unmappable_bytes = max(0, sizes.total_bytes - sizes.mapped_bytes)
        self._graph_bytes = max(0, skeleton.proto.ByteSize() - self._unmappable_bytes)

    def forecast(self, deployment: Deployment) -> Forecast:
        asked = deployment.option("weights")
        if providers := _usable_providers(deployment):
            return self._with_providers(providers, deployment)
        copies = self._copies(deployment, asked)
        if asked != "auto":
            return self._on_cpu(asked, copies)
        cached, sources = self._on_cpu("cached", copies), self._sources(copies)
        wanted, copied = sum(cached.cached.values()), sum(weight.size for weight in sources)
        fits = wanted <= deployment.option("cache_budget")
        halves = self._sizes.bytes_by_type.get("float16", 0)
        if fits and max(copied, 2 * halves) + self._graph_bytes >= _SMALLEST_WORTH_CACHING:
            return cached
        quantized = sum(weight.size for weight in sources if _is_quantized(weight))
        mode = "heap" if quantized and quantized * _QUANTIZED_COST >= copied else "mapped"
        uncached = self._on_cpu(mode, self._copies(deployment, mode))
        return uncached if fits else replace(uncached, wanted_cache_bytes=wanted)

    def _copies(self, deployment: Deployment, mode: str) -> WeightCopies:
        optimization, config = deployment.option("optimization"), deployment.option("config") or {}
        session = Session(
            runtime=(runtimes_from(deployment.runtime) or runtimes()[-1:])[0],
            optimization=optimization,
            packs=config.get("session.disable_prepacking", "1" if mode == "mapped" else "0") != "1",
            reorders_convolutions=mode != "mapped" and optimization == "all",
            keeps_quantization=config.get(DEQUANTIZE_ONCE) != "1",
        )
        if session not in self._known:
            self._known[session] = WeightCopies(self._flow, session)
        return self._known[session]

    def _sources(self, copies: WeightCopies) -> list[Weight]:
        """The mappable weights of which a copy is made."""
        keys = (id(value.stored) for value in copies.copied)
        return [self._mappable[key] for key in keys if key in self._mappable]

    def _on_cpu(self, mode: str, copies: WeightCopies) -> Forecast:
        in_place = self._sizes.mapped_bytes - sum(weight.size for weight in self._sources(copies))
        at_load = [copy for copy in copies.copies if not copy.is_made_in_runs]
        distinct = _distinct(at_load)
        kept = [copy for copy in at_load if copy.lasts == "session" and mode != "cached"]
        return Forecast(
            mode,
            in_place,
            cached=_by_reason(distinct if mode == "cached" else ()),
            private=_by_reason(kept) + Counter({UNMAPPABLE: self._unmappable_bytes}),
            rewritten=_by_reason(copy for copy in distinct if copy.reason != "packed"),
            in_runs=_distinct(copy for copy in copies.copies if copy.is_made_in_runs),
        )

    def _with_providers(self, words: Sequence[str], deployment: Deployment) -> Forecast:
        providers = [PROVIDERS[word] for word in words]
        is_on_heap = deployment.option("weights") == "heap" or any(
            provider.keeps_weights_on_heap for provider in providers
        )
        mode = "heap" if is_on_heap else "mapped"
        if any(provider.packing == "unused" for provider in providers):
            # It compiles the nodes that it takes, with their weights.
            return Forecast(
                mode, 0, private={PROVIDER_COPY: self._sizes.total_bytes}, providers=words
            )
        on_cpu = self._on_cpu(mode, self._copies(deployment, mode))
        private = Counter(on_cpu.private)
        # It packs convolutions on every processor.
        private["packed"] += private.pop("reordered", 0)
        return replace(on_cpu, private=+private, providers=words)


def _usable_providers(deployment: Deployment) -> list[str]:
    phones = phones_of(deployment.targets)
    return [
        word
        for word in deployment.providers
        if deployment.on_computers or phones.intersection(PROVIDERS[word].phones)
    ]


def _is_quantized(weight: Weight) -> bool:
    return weight.tensor.data_type in BY_CODE and BY_CODE[weight.tensor.data_type].bits <= 8


def _distinct(copies: Iterable[Copy]) -> list[Copy]:
    """The cache keeps one file for equal copies, and a run holds one of them at a time."""
    return list({(copy.source, copy.reason, copy.size): copy for copy in copies}.values())


def _by_reason(copies: Iterable[Copy]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for copy in copies:
        sizes[copy.reason] += copy.size
    return sizes
