"""Every kind of model and of bad file, through each binding."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest

from sdkgen.cache import scratch_folder
from sdkgen.cases import HOST, Case, Limits
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.harness.execution import execute
from sdkgen.harness.inputs.generated import generate_inputs
from sdkgen.harness.launcher import harness_sdk
from sdkgen.harness.protocol.job import Job
from sdkgen.harness.sites.host import HostSite
from sdkgen.harness.sites.opening import open_site
from sdkgen.harness.verification import verify
from sdkgen.model.pack import pack
from sdkgen.model.reader import read_model
from sdkgen.model.skeleton import point_at
from sdkgen.sizes import GIB, KIB, MIB
from tests.rigs import models
from tests.rigs.downloads import minilm, synthetic
from tests.rigs.faults.disk import on_tmpfs
from tests.rigs.marks import long
from tests.rigs.models.bad_files import bad_files
from tests.rigs.models.reference import reference_outputs
from tests.rigs.native import runtimes
from tests.rigs.native.programs import shared_library
from tests.rigs.verdicts import judge

LAYER = models.WIDTH**2 * 4
BINDINGS = ["jni", "objc", "react-native"]


def past_4_gib(folder):
    proto = models.layers(1)
    [weight] = proto.graph.initializer
    folder.mkdir()
    with (folder / "sparse.bin").open("wb") as file:
        file.seek(4 * GIB + 12)
        file.write(weight.raw_data)
    weight.ClearField("raw_data")
    point_at(weight, {"location": "sparse.bin"}, 4 * GIB + 12, LAYER)
    (folder / "model.onnx").write_bytes(proto.SerializeToString())
    return folder / "model.onnx"


def symlinked_cache(folder):
    blobs, snapshot = folder / "blobs", folder / "snapshots/main"
    models.save(models.layers(), blobs / "model.onnx", location="model.onnx_data")
    snapshot.mkdir(parents=True)
    for index, name in enumerate(("model.onnx", "model.onnx_data")):
        (blobs / name).rename(blobs / f"blob{index}")
        (snapshot / name).symlink_to(f"../../blobs/blob{index}")
    return snapshot / "model.onnx"


def packed(folder):
    pack(
        models.save(models.in_subgraphs(), folder / "in.onnx"), folder / "out", max_file_size=LAYER
    )
    return folder / "out/in.onnx"


def saved(build, **external):
    return lambda folder: models.save(build(), folder / "model.onnx", **external)


# Each kind of model, and the least that must be mapped of it.
KINDS = {
    "plain": (saved(models.layers), 8 * LAYER),
    "external": (saved(models.layers, location="w.bin"), 8 * LAYER),
    "many files": (saved(lambda: models.layers(40), all_tensors_to_one_file=False), 40 * LAYER),
    "constant": (saved(models.in_constant_node), LAYER),
    "external constant": (saved(models.in_constant_node, location="w.bin"), LAYER),
    "subgraphs": (saved(models.in_subgraphs), 4 * LAYER),
    "function": (saved(models.in_function), LAYER),
    "float_data": (saved(models.in_float_data), LAYER),
    "varints": (saved(models.in_varints), 0),
    "small external": (saved(models.decoder, location="w.bin", size_threshold=0), 0),
    "past 4 GiB": (past_4_gib, LAYER),
    "symlinks": (symlinked_cache, 8 * LAYER),
    "ort": (models.in_ort_format, 8 * LAYER),
    "packed": (packed, 4 * LAYER),
}


@pytest.fixture(scope="module")
def kinds():
    """The SDK, and for each kind its job and expected outputs."""
    with scratch_folder() as folder:
        paths = {name: build(folder / name) for name, (build, _) in KINDS.items()}
        sdk = harness_sdk({f"Kind{i}": read_model(path) for i, path in enumerate(paths.values())})
        cases = {}
        for (name, path), model in zip(paths.items(), sdk.models, strict=True):
            inputs = generate_inputs(model.spec, {})
            reference = path
            if name == "small external":
                # ONNX Runtime itself cannot load a model whose shape tensors are external.
                reference = models.save(onnx.load(path), folder / "inline.onnx")
            cases[name] = (
                Job(model, path, inputs),
                reference_outputs(reference, read_model(reference), inputs),
            )
        yield sdk, cases


def results_of(case, sdk, cases):
    with open_site(HOST) as site:
        outcomes = execute(site, case, sdk, [job for job, _ in cases.values()], Limits())
    return {
        name: judge(case, outcome, expected, Limits())
        for (name, (_, expected)), outcome in zip(cases.items(), outcomes, strict=True)
    }


@pytest.mark.parametrize(
    ("binding", "weights", "runtime"),
    [("objc", "mapped", None), ("jni", "heap", None)]
    + [
        ("jni", weights, runtime)
        for weights in ("mapped", "cached")
        for runtime in runtimes.SUPPORTED
    ],
)
def test_every_kind_of_model_loads_in_place(kinds, binding, weights, runtime):
    sdk, cases = kinds
    twice = {(name, load): case for load in ("first", "later") for name, case in cases.items()}

    results = results_of(Case(binding=binding, weights=weights, runtime=runtime), sdk, twice)

    assert {name: result.reason for name, result in results.items() if result.reason} == {}
    assert {(r.route, r.weights) for r in results.values()} == {("in-place", weights)}
    backed = {name: r.mapped_bytes + r.cached_bytes for name, r in results.items()}
    if weights == "heap":
        assert backed["plain", "first"] == 0
        assert results["plain", "first"].copied_bytes == 8 * LAYER
    else:
        assert {name: size for name, size in backed.items() if size < KINDS[name[0]][1]} == {}


@pytest.mark.parametrize(
    ("binding", "source"),
    [("jni", source) for source in ("file-uri", "descriptor", "pipe", "buffer")]
    + [
        pytest.param("jni", s, id=f"stand-in-{s}")
        for s in ("asset", "compressed-asset", "content-uri")
    ]
    + [("objc", source) for source in ("file-uri", "asset", "descriptor", "pipe", "buffer")],
)
@pytest.mark.parametrize("kind", ["many files", long("ort")])
def test_every_source_brings_its_weight_files(kinds, binding, source, kind):
    sdk, cases = kinds

    [result] = results_of(Case(binding=binding, source=source), sdk, {kind: cases[kind]}).values()

    assert result.status == "passed", result.reason
    assert result.mapped_bytes + result.cached_bytes >= KINDS[kind][1]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_compressed_asset_is_streamed_once_by_a_stand_in_asset_manager(kinds):
    sdk, cases = kinds
    twice = dict.fromkeys(("first", "later"), cases["plain"])

    first, later = results_of(Case(source="compressed-asset"), sdk, twice).values()

    assert (first.status, later.status) == ("passed", "passed")
    assert (first.copied_bytes, later.copied_bytes) == (cases["plain"][0].path.stat().st_size, 0)
    assert "noCompress" in later.notes[0]


def test_an_update_of_a_stand_in_app_brings_a_compressed_assets_new_weights(kinds, disk_path):
    sdk, cases = kinds
    case, site, job = Case(source="compressed-asset"), HostSite(disk_path), cases["plain"][0]

    for seed in (0, 100):
        path = models.save(models.layers(seed=seed), disk_path / "model.onnx")
        [outcome] = execute(site, case, sdk, [replace(job, path=path)], Limits())
        result = judge(case, outcome, reference_outputs(path, job.model.spec, job.inputs), Limits())
        assert result.status == "passed", result.reason
        # Only the cache outlives an update.
        for item in Path(site.path).rglob("*"):
            if item.is_symlink() or item.name == "outputs":
                item.unlink()

    assert len(list(Path(site.path).rglob("copy-*"))) == 1


@pytest.mark.parametrize("binding", BINDINGS)
def test_bad_files_get_distinct_errors(kinds, disk_path, binding):
    sdk, cases = kinds
    good, _ = cases["plain"]
    bad = bad_files(disk_path) | {"another model": (cases["varints"][0].path, "WRONG_MODEL")}
    jobs = {name: (replace(good, path=path), {}) for name, (path, _) in bad.items()}

    results = results_of(Case(binding=binding), sdk, jobs)

    assert {n: r.error_code for n, r in results.items()} == {
        n: code for n, (_, code) in bad.items()
    }
    assert [name for name, result in results.items() if "Protobuf parsing" in result.reason] == []
    assert (
        f"has {8 * LAYER - 1} bytes and the model needs {8 * LAYER}"
        in results["short weights"].reason
    )


@pytest.mark.parametrize("weights", ["mapped", "cached"])
def test_a_quantized_model_passes(weights):
    [result] = verify(minilm("model_quantized"), [Case(weights=weights)]).cases

    assert result.status == "passed", result.reason
    assert result.private_peak_bytes < 16 * MIB


def test_a_weight_too_large_for_scratch_memory_stays_out_of_private_memory(disk_path):
    x, y = models.tensor("x", shape=[1, 4096]), models.tensor("y", shape=[1, 4096])
    weight = onnx.numpy_helper.from_array(np.eye(4096, dtype=np.float32), "w")
    proto = models.model([models.node("MatMul", ["x", "w"], ["y"])], [x], [y], [weight])

    report = verify(models.save(proto, disk_path / "wide.onnx"))

    assert report.ok, report.problems()
    # A later load's peak depends on when a thread gets a core, so the benchmark holds that.
    assert report.cases[0].private_peak_bytes <= 16 * MIB
    assert report.cases[0].cached_bytes >= 64 * MIB


class WrappedSite(HostSite):
    """Starts the runner through another command."""

    def __init__(self, scratch, *wrapper):
        super().__init__(scratch)
        self._wrapper = wrapper

    def run(self, argv, *how):
        return super().run([*self._wrapper, *argv], *how)


@pytest.mark.parametrize(
    ("wrapper", "cause"),
    [
        (on_tmpfs("cache", "64m"), "is on tmpfs"),
        (["prlimit", f"--fsize={LAYER}"], "File too large"),
        pytest.param(None, "of free disk and has 100.0 MiB", id="fake-statvfs"),
    ],
)
def test_auto_says_why_it_cannot_cache(kinds, disk_path, wrapper, cause):
    sdk, cases = kinds
    job, expected = cases["plain"]
    fake = shared_library(Path(__file__).with_name("programs") / "nearly_full_disk.cpp")
    site = WrappedSite(disk_path, *(wrapper or ["env", f"LD_PRELOAD={fake}"]))

    result = judge(Case(), execute(site, Case(), sdk, [job], Limits())[0], expected, Limits())

    assert (result.status, result.weights) == ("passed", "mapped"), result.reason
    assert cause in result.notes[0]
    assert not any(path.is_file() for path in Path(site.path, "cache").rglob("*"))


def test_a_stream_that_fills_the_disk_says_so(kinds, disk_path):
    sdk, cases = kinds
    site = WrappedSite(disk_path, *on_tmpfs("cache", "1m"))

    [outcome] = execute(site, Case(source="pipe"), sdk, [cases["plain"][0]], Limits())

    assert "of free disk" in outcome.failure
    assert "CACHE_UNAVAILABLE" in outcome.failure


def through_objc(site, path, source="path", inputs=None):
    sdk = harness_sdk({"Subject": read_model(path)})
    inputs = inputs or generate_inputs(sdk.models[0].spec, {})
    case, limits = Case(binding="objc", source=source), Limits(timeout=60)
    [outcome] = execute(site, case, sdk, [Job(sdk.models[0], path, inputs)], limits)
    return judge(case, outcome, reference_outputs(path, read_model(path), inputs), limits)


def test_more_weight_files_than_darwin_has_descriptors(disk_path):
    proto = models.layers(300)
    # The last file is small enough to be read instead of mapped.
    proto.graph.node[-1].op_type = "Add"
    proto.graph.initializer[-1].CopyFrom(models.weight("w299", 0, [1]))
    path = models.save(
        proto, disk_path / "model/model.onnx", all_tensors_to_one_file=False, size_threshold=0
    )

    result = through_objc(WrappedSite(disk_path, "prlimit", "--nofile=256"), path)

    assert result.status == "passed", result.reason


def test_a_pipe_ends_under_a_fake_of_darwins_poll(disk_path):
    path = models.save(models.layers(), disk_path / "model/model.onnx")
    fake = shared_library(Path(__file__).with_name("programs") / "darwin_poll.cpp")

    result = through_objc(WrappedSite(disk_path, "env", f"LD_PRELOAD={fake}"), path, "pipe")

    assert result.status == "passed", result.reason


def test_the_objc_runner_keeps_a_leading_byte_order_mark(disk_path):
    proto = models.identity({"text": onnx.TensorProto.STRING})
    path = models.save(proto, disk_path / "model/model.onnx")
    texts = np.array(["\ufeffmarked", "\u0301accent", ""], object)

    result = through_objc(HostSite(disk_path), path, inputs={"text": texts})

    assert result.status == "passed", result.reason


@pytest.mark.parametrize("runtime", [long(None), DEFAULT_RUNTIME])
def test_a_refused_mapping_never_becomes_heap(disk_path, runtime):
    path = pack(synthetic("1G"), disk_path / "packed").with_name("synth.onnx")
    sdk = harness_sdk({"Subject": read_model(path)})
    job = Job(sdk.models[0], path, generate_inputs(sdk.models[0].spec, {}))
    case = Case(binding="objc", weights="mapped", runtime=runtime)

    # Private writable mappings count against this limit, much as they do on iOS.
    site = WrappedSite(disk_path, "prlimit", f"--data={256 * MIB}")

    [outcome] = execute(site, case, sdk, [job], Limits())

    result = judge(case, outcome, {}, Limits(max_private=32 * MIB))
    if runtime is None:
        assert (result.status, result.route) == ("passed", "borrowed"), result.reason
        assert result.copied_bytes < KIB
    else:
        assert result.error_code == "MAPPING_FAILED"
        assert "extended-virtual-addressing entitlement" in result.reason


@pytest.mark.parametrize("binding", BINDINGS)
def test_an_older_runtime_is_named(kinds, binding):
    sdk, cases = kinds
    case = Case(binding=binding, runtime=runtimes.TOO_OLD)

    [result] = results_of(case, sdk, {"plain": cases["plain"]}).values()

    assert result.error_code == "RUNTIME_UNAVAILABLE"
    assert f"{runtimes.TOO_OLD} and this SDK needs 1.22" in result.reason
