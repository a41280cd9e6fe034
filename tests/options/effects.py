"""For each option, a value and what shows that it took effect."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Code:
    """A value that each language has to write itself."""

    java: str
    objc: str = ""
    typescript: str = ""


@dataclass(frozen=True)
class Effect:
    value: object
    sign: str
    """Is in the output, ONNX Runtime's log or the list of new files. Spaces do not count."""
    beside: dict[str, object] = field(default_factory=dict)
    """Other options, which are set with and without this one."""
    model: str = "plain.onnx"
    rows: int = 2
    """Of the second input. The first has two."""
    preload: str | None = None


_LOGGED = {"load.log_severity": "info"}
# A cached load has a second session, with options of its own, that optimizes the model.
_ONE_SESSION = _LOGGED | {"load.weights": "heap"}
_CANCELLED = Code("cancelled()", "cancelled()", "cancelled")
_EXECUTOR = Code("Options::announcing")
_CUSTOM = {"sign": "ran\n", "model": "custom.onnx"}


def _folder(name):
    url = f'[NSURL fileURLWithPath:@"{name}"]'
    return Code(f'new java.io.File("{name}")', url, f"'{name}'")


EFFECTS = {
    "load.weights": Effect("heap", "loaded 3"),
    "load.pack_in_background": Effect(True, "session.disable_prepacking: 1", _ONE_SESSION),
    "load.cache_folder": Effect(_folder("chosen"), "file chosen/model-cache-v2/"),
    "load.cache_budget": Effect(12288, "do not fit the cache budget of 12.0 KiB"),
    "load.heap_fallback_limit": Effect(
        0, "extended-virtual-addressing", {"load.weights": "mapped"}, preload="refuse_mapping"
    ),
    "load.align_weights": Effect(True, "unaligned"),
    "load.check_symbolic_dimensions": Effect(False, "ran\n", rows=1),
    "load.intra_op_threads": Effect(
        3, "intra_op_param:OrtThreadPoolParams{thread_pool_size:3", _LOGGED
    ),
    "load.inter_op_threads": Effect(
        5, "inter_op_param:OrtThreadPoolParams{thread_pool_size:5", _LOGGED
    ),
    "load.optimization": Effect("basic", "graph_optimization_level:1", _LOGGED),
    "load.execution_mode": Effect("parallel", "execution_mode:1", _LOGGED),
    "load.arena": Effect(False, "enable_cpu_mem_arena:0", _ONE_SESSION),
    "load.memory_pattern": Effect(
        False, "enable_mem_pattern:0", _ONE_SESSION | {"load.dimensions": {"n": 2}}
    ),
    "load.log_id": Effect("the-log-id", "the-log-id", _LOGGED),
    "load.log_severity": Effect("info", "[I:onnxruntime"),
    "load.dimensions": Effect({"n": 7}, "Got: 2 Expected: 7"),
    "load.profile_prefix": Effect("the-trace", "file the-trace"),
    "load.config": Effect({"the.key": "the-value"}, "the.key: the-value", _LOGGED),
    "load.custom_op_libraries": Effect(["../lib/libcustom.so"], **_CUSTOM),
    "load.custom_op_functions": Effect(["RegisterCustomOps"], **_CUSTOM, preload="custom"),
    # The tests' own library has the names of onnxruntime-extensions' library and function.
    "load.use_extensions": Effect(True, **_CUSTOM, preload="custom"),
    "load.providers": Effect(["qnn"], "failed: QNNExecutionProvider cannot be used"),
    "load.provider_policy": Effect("fall-back", "ran\n", {"load.providers": ["qnn"]}),
    "load.on_progress": Effect(
        Code(
            '(stage, done, total) -> System.out.println("progress")',
            '^(VerifiedLoadStage, uint64_t, uint64_t) { std::puts("progress"); }',
            "() => host.print('progress')",
        ),
        "progress\n",
    ),
    "load.cancellation": Effect(_CANCELLED, "failed: Cancelled"),
    "load.executor": Effect(_EXECUTOR, "executor called\nloaded"),
    "run.tag": Effect("the-tag", "the-tag", _LOGGED),
    "run.log_severity": Effect(
        "error",
        "[E:onnxruntime",
        # The run fails in an operator, which the model's own severity would not log.
        {"load.log_severity": "fatal", "load.check_symbolic_dimensions": False},
        rows=3,
    ),
    "run.config": Effect({"memory.enable_memory_arena_shrinkage": "nonsense"}, "nonsense"),
    "run.cancellation": Effect(_CANCELLED, "failed: Cancelled"),
    "run.executor": Effect(_EXECUTOR, "executor called\nran"),
}
