"""First and later launches of models whose weights ONNX Runtime rewrites, and their memory."""

import os
import shutil
from functools import cache, partial

import onnx
import pytest

from sdkgen.cache import scratch_folder
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.model.pack import pack
from sdkgen.resources import ROOT
from sdkgen.sizes import GIB, KIB, MIB
from tests.rigs import models
from tests.rigs.faults.disk import read_only
from tests.rigs.models import rewritten
from tests.rigs.native import runtimes
from tests.rigs.native.launches import App, assert_right, expected_result
from tests.rigs.native.programs import library_folder, shared_library

KINDS = [
    *("convolutions", "convolutions_in_a_subgraph", "halves", "tied_embedding"),
    *("one_large_weight", "near_twins", "quantized", "many_nodes"),
    *("scan_without_shapes", "loop_without_turns", "built_shapes", "shadowed_constant"),
    "ir_version_3",
]
# Their results depend on where each release of ONNX Runtime rounds.
TOLERANCES = {"halves": 5e-3, "quantized": 2e-2}

on_every_runtime = pytest.mark.parametrize("runtime", runtimes.sweep(DEFAULT_RUNTIME))


@pytest.fixture(scope="module")
def subject():
    """Gives a kind's path and right result."""
    with scratch_folder() as folder:

        @cache
        def made(kind):
            path = models.save(getattr(rewritten, kind)(), folder / f"{kind}.onnx")
            return path, expected_result(path)

        yield made


@pytest.fixture
def runtime():
    return DEFAULT_RUNTIME


@pytest.fixture
def app(playground, disk_path, runtime):
    libraries = library_folder(disk_path / "lib", playground.sdk, runtime=runtime)
    return App(playground.sdk, libraries, disk_path / "cache")


def counted_by_the_kernel(app, launch, step, slack=None):
    """A first launch whose written bytes, up to `step`, agree with the kernel's count.

    ONNX Runtime clears a large weight's file and then fills it. If the system happens to flush the
    file in between, it counts the pages twice. So a count above the report gets another attempt.
    """
    for _ in range(4):
        shutil.rmtree(app.cache, ignore_errors=True)
        states = launch()
        uncounted = states[step].kernel_written - states[step].written
        assert states[step].error == ""
        assert uncounted >= 0
        # The kernel counts whole pages, and the folders' own.
        if uncounted <= (slack or 4 * KIB * (2 * len(app.files()) + 32)):
            return states
    pytest.fail(f"The report lacks {uncounted} of the bytes that the kernel counted.")


@on_every_runtime
@pytest.mark.parametrize("kind", KINDS)
def test_both_launches_end_mapped_and_the_later_one_writes_nothing(app, subject, kind):
    path, expected = subject(kind)

    first = counted_by_the_kernel(app, lambda: app.launch(path, "load run=1 close"), "load")
    later = app.launch(path, "load run=1 close", read_only(app.cache))

    for launch in (first, later):
        assert_right(launch["run=1"], expected, TOLERANCES.get(kind, 1e-4))
        assert (launch["load"].weights, launch["load"].notes) == ("CACHED", "[]")
        assert launch["load"].private < 10 * MIB
        assert launch["close"].private < 8 * MIB
    assert later["run=1"].result.tolist() == first["run=1"].result.tolist()
    assert later["load"].peak < 16 * MIB
    assert (later["load"].written, later["load"].kernel_written) == (0, 0)


@on_every_runtime
@pytest.mark.parametrize("source", ["buffer", "stream"])
def test_a_model_without_a_path_is_optimized_once_too(app, subject, disk_path, source):
    path, expected = subject("mixed")
    launch = partial(app.launch, path, f"{source} load run=1")

    first = counted_by_the_kernel(app, launch, "run=1")["run=1"]
    later = launch()["run=1"]

    assert_right(first, expected)
    assert_right(later, expected)
    assert later.written == (path.stat().st_size if source == "stream" else 0)
    assert "cannot be kept" not in later.notes


@pytest.mark.parametrize(
    ("kind", "weights"),
    [
        *((kind, "MAPPED") for kind in ("tied_embedding", "halves", "one_large_weight")),
        *((kind, "HEAP") for kind in ("tied_embedding", "halves", "convolutions", "quantized")),
        *((kind, "CACHED") for kind in ("half_scales", "with_strings")),
    ],
)
def test_copied_bytes_are_the_private_memory_that_the_kernel_counts(app, subject, kind, weights):
    loaded = app.launch(subject(kind)[0], f"weights={weights} load")["load"]

    # The rest is the graph, and ONNX Runtime's tables.
    assert loaded.copied - MIB < loaded.private < loaded.copied + 6 * MIB
    assert weights == "CACHED" or (loaded.written, app.files()) == (0, [])


def overwrite(path):
    status = path.stat()
    with path.open("r+b") as file:
        file.seek(status.st_size * 7 // 9)
        file.write(b"\x7f" * 4)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def truncate(path):
    os.truncate(path, 10)


@pytest.mark.parametrize(
    "damage", [overwrite, *(pytest.param(d, marks=pytest.mark.long) for d in (os.unlink, truncate))]
)
def test_damage_to_any_file_of_the_cache_changes_no_result(app, subject, damage):
    path, _ = subject("mixed")
    right = app.launch(path, "load run=1")["run=1"].result.tolist()
    names = [file.name for file in app.files()]
    assert {name.split("-")[0] for name in names} == {
        *("graph", "graph.list", "weights", "packed", "packed.list", "source")
    }

    for name in names:
        damage(next(file for file in app.files() if file.name == name))
        mended = app.launch(path, "load run=1")["run=1"]

        assert (mended.weights, mended.result.tolist()) == ("CACHED", right), name
        assert name == "source" or mended.written > 0
    assert app.launch(path, "load")["load"].written == 0


def test_a_cache_that_was_copied_is_checked_and_used(app, subject, disk_path):
    path, expected = subject("mixed")
    app.launch(path, "load")
    app.cache = shutil.copytree(app.cache, disk_path / "restored")

    later = app.launch(path, "load run=1")["run=1"]

    assert_right(later, expected)
    assert later.written == 0


def test_an_app_whose_folder_has_moved_keeps_its_entry(app, subject, disk_path):
    path, expected = subject("mixed")
    pack(path, disk_path / "before")
    (disk_path / "current").symlink_to("before")
    app.launch(disk_path / "current/mixed.onnx", "load")
    (disk_path / "before").rename(disk_path / "after")
    (disk_path / "current").unlink()
    (disk_path / "current").symlink_to("after")

    later = app.launch(disk_path / "current/mixed.onnx", "load run=1")["run=1"]

    assert_right(later, expected)
    assert later.written == 0


def test_a_graph_that_is_kept_without_its_shapes_still_refuses_a_wrong_one(app, subject):
    path, _ = subject("mixed")
    app.launch(path, "load")
    [graph] = app.cache.rglob("graph-*")

    later = app.launch(path, "load misshape")

    [x] = onnx.load(graph, format="protobuf", load_external_data=False).graph.input
    assert not x.type.tensor_type.HasField("shape")
    assert later["misshape"].error == "SHAPE_MISMATCH"


def test_the_kept_graph_hides_the_axes_of_unsqueeze_behind_few_nodes(app, subject):
    app.launch(subject("built_shapes")[0], "load")
    [kept] = app.cache.rglob("graph-*")

    outer = onnx.load(kept, format="protobuf", load_external_data=False).graph
    [inner] = (a.g for node in outer.node for a in node.attribute if a.name == "then_branch")

    for graph in (outer, inner):
        axes = {node.input[1] for node in graph.node if node.op_type == "Unsqueeze"}
        assert (
            axes == {node.output[0] for node in graph.node if node.op_type == "Identity"} != set()
        )
    assert sorted(
        node.op_type for node in inner.node if node.op_type in ("Identity", "Unsqueeze")
    ) == ["Identity", "Unsqueeze", "Unsqueeze"]
    assert [n.output[0] for n in inner.node if not n.output[0].startswith("sdkgen:")] == ["scaled"]


def test_a_graph_keeps_a_shape_that_the_sdk_does_not_check(app, disk_path):
    proto = rewritten.many_nodes()
    proto.graph.input[0].type.tensor_type.shape.dim[0].dim_value = 1
    path = models.save(proto, disk_path / "fixed.onnx")

    assert [app.launch(path, "load run=2")["run=2"].error for _ in "12"] == 2 * ["RUN_FAILED"]


@on_every_runtime
def test_a_buffer_that_a_kernel_reads_back_is_not_discarded(app, subject):
    path, expected = subject("half_scales")

    first, later = (app.launch(path, "load run=1")["run=1"] for _ in "12")

    assert_right(first, expected, TOLERANCES["quantized"])
    assert (later.result.tolist(), later.written) == (first.result.tolist(), 0)


@on_every_runtime
def test_no_pointer_of_an_earlier_load_comes_back_from_the_cache(app, subject):
    path, expected = subject("with_strings")

    again = app.launch(path, "load close load=again run=1")["run=1"]
    later = app.launch(path, "load run=1 close")["run=1"]

    assert_right(again, expected)
    assert_right(later, expected)
    assert later.written == 0
    # A stale pointer may well work by luck, so see that the strings' file is not sealed.
    [listed] = app.cache.rglob("packed.list")
    sealed = [line for line in listed.read_text().splitlines()[1:] if not line.endswith(" -")]
    assert len(sealed) == len(models.layers().graph.initializer)


@pytest.mark.parametrize("weights", ["MAPPED", "CACHED"])
def test_a_run_that_gets_no_memory_fails(app, disk_path, weights):
    path = models.save(rewritten.asking_too_much(), disk_path / "greedy.onnx")

    assert app.launch(path, f"weights={weights} load run=1")["run=1"].error == "RUN_FAILED"


@pytest.mark.long
def test_more_rewritten_weights_than_a_protobuf_holds(app, disk_path):
    proto = rewritten.halves(count=36, hidden=65536)
    path = models.save(proto, disk_path / "model/model.onnx", location="weights")
    assert 2 * (path.with_name("weights").stat().st_size) > 2 * GIB

    first, later = (app.launch(path, f"budget={8 * GIB} load run=1")["run=1"] for _ in "12")

    assert_right(later, expected_result(path), 2e-2)
    assert (first.notes, later.notes, later.written) == ("[]", "[]", 0)
    assert first.private < 16 * MIB
    assert later.peak < 128 * MIB


@pytest.mark.parametrize("weights", ["MAPPED", "CACHED", "HEAP"])
def test_memory_comes_back(app, subject, weights):
    path, expected = subject("one_large_weight")
    steps = "load run=512 trim run=511 small-runs=64 run=510 shrink=512 run=509 keep-large close"

    seen = app.launch(path, f"weights={weights} {steps} read-kept")

    grown = {step: state.private - seen["load"].private for step, state in seen.items()}
    assert min(grown[f"run={rows}"] for rows in (509, 510, 511, 512)) > 60 * MIB
    assert max(grown[step] for step in ("trim", "small-runs=64", "shrink=512")) < 4 * MIB
    assert seen["close"].private < 8 * MIB
    assert_right(seen["read-kept"], expected)


def test_without_an_arena_nothing_is_kept(app, subject):
    seen = app.launch(subject("one_large_weight")[0], "no-arena load run=512")

    assert seen["run=512"].private - seen["load"].private < 4 * MIB


def test_growing_shapes_do_not_pile_up(app, subject):
    path, expected = subject("one_large_weight")

    grown = app.launch(path, "load grow=400")["grow=400"]

    assert_right(grown, expected)
    assert grown.peak < 400 * 32768 * 4 + 16 * MIB


def test_auto_packs_quantized_weights_on_the_heap_when_it_cannot_cache_them(app, subject):
    path, expected = subject("quantized")

    chosen = app.launch(path, "budget=0 load run=1")["run=1"]
    insisted = app.launch(path, "weights=MAPPED load")["load"]

    assert_right(chosen, expected, TOLERANCES["quantized"])
    assert chosen.weights == "HEAP"
    assert "takes about 10.0 MiB of private memory" in chosen.notes
    assert "times slower" in insisted.notes


def test_a_model_that_outgrows_the_budget_is_not_tried_again(app, subject):
    path, expected = subject("halves")
    steps = f"budget={12 * MIB} load run=1"

    first, later = (app.launch(path, steps)["run=1"] for _ in "12")

    assert_right(later, expected, TOLERANCES["halves"])
    assert (first.weights, later.weights) == ("MAPPED", "MAPPED")
    assert first.written > 8 * MIB > KIB > later.written
    assert sum(file.stat().st_size for file in app.files()) == 0


def test_a_large_weight_that_just_outgrows_the_budget_counts_as_written(app, subject):
    launch = partial(app.launch, subject("one_large_weight")[0], f"budget={32 * MIB + 100} load")

    refused = counted_by_the_kernel(app, launch, "load")["load"]

    assert "Just over 32.0 MiB of packed weights do not fit" in refused.notes


@on_every_runtime
@pytest.mark.parametrize("source", ["buffer", "stream"])
@pytest.mark.parametrize("kind", ["mixed", "convolutions_in_a_subgraph"])
def test_heap_weights_and_no_budget_never_touch_the_disk(app, subject, source, kind):
    path, expected = subject(kind)

    ran = app.launch(path, f"weights=HEAP budget=0 {source} load run=1")["run=1"]

    assert_right(ran, expected)
    assert (ran.kernel_written, app.cache.exists()) == (0, False)
    assert ran.copied > 0.7 * path.stat().st_size
    assert " of The " not in ran.notes


@pytest.mark.parametrize("weights", ["AUTO", "HEAP"])
def test_packing_in_the_background_ends_as_packing_at_once_does(app, subject, weights):
    path, expected = subject("one_large_weight")
    steps = f"weights={weights} background load run=1 settle run=2"

    launches = [app.launch(path, steps) for _ in "12"]
    plain = app.launch(path, f"weights={weights} load run=2")["run=2"]

    for seen in launches:
        assert (seen["load"].is_packing, seen["load"].weights) == (True, "MAPPED")
        assert_right(seen["run=1"], expected)
        assert (seen["settle"].is_packing, seen["settle"].weights) == (False, plain.weights)
        assert seen["run=2"].result.tolist() == plain.result.tolist()
        assert abs(seen["settle"].copied - plain.copied) < MIB
    assert launches[1]["settle"].written == plain.written == 0


def test_the_packing_waits_for_the_first_run(app, subject):
    path, expected = subject("near_twins")

    # The run is many times as much work as the packing.
    seen = app.launch(path, "background load-and-run=8192 packing-lasted")

    assert_right(seen["load-and-run=8192"], expected)
    # It resumes in the run's last moments, so it may be over by the time the run has returned.
    assert seen["packing-lasted"].result[0] > 0.75
    assert seen["packing-lasted"].weights == "CACHED"


def test_a_run_waits_for_quantized_weights_unless_it_is_cancelled(app, subject):
    # Both runs have one row, since some processors round two rows in another way.
    seen = app.launch(subject("quantized")[0], "background load cancelled-run run=1 settle run=01")

    assert (seen["cancelled-run"].error, seen["cancelled-run"].is_packing) == ("CANCELLED", True)
    assert (seen["run=1"].weights, seen["run=1"].is_packing) == ("CACHED", False)
    # Unpacked weights would round in another way.
    assert seen["run=1"].result.tolist() == seen["run=01"].result.tolist()


def test_a_packing_that_runs_wait_for_uses_the_same_files_with_more_scratch(app, disk_path):
    # Each packed weight is too large for the scratch of a load that is not in the background.
    path = models.save(rewritten.quantized(hidden=65536), disk_path / "quantized.onnx")
    plain = app.launch(path, "load run=1")["run=1"]
    smaller = sorted(file.stat().st_size for file in app.files())[-2]
    assert smaller > 6 * MIB

    settled = app.launch(path, "background load run=1 trim", read_only(app.cache))["trim"]

    assert (settled.weights, settled.written, settled.notes) == ("CACHED", 0, "[]")
    assert settled.result.tolist() == plain.result.tolist()
    assert smaller < settled.peak < 40 * MIB


@pytest.mark.parametrize("ending", ["close", ""], ids=["closing", "exiting"])
def test_ending_during_the_packing_leaves_a_cache_that_the_next_launch_finishes(
    app, subject, ending
):
    path, expected = subject("near_twins")

    cut = app.launch(path, f"background load {ending}")
    finished = app.launch(path, "load run=1")["run=1"]

    assert cut["load"].is_packing
    assert_right(finished, expected)
    assert not any("partial" in file.name for file in app.files())
    assert app.launch(path, "load")["load"].written == 0


def test_the_report_counts_what_is_written_while_the_packing_goes_on(app, subject):
    # By then the second weight of 8 MiB has its file.
    seen = app.launch(subject("near_twins")[0], f"background load cache-reaches={12 * MIB} close")

    assert seen["close"].written > 8 * MIB


def launch_logging_advice(app, path, steps, *settings):
    """The last state, and the size of each request to provide pages of a file."""
    log = app.cache.with_name("advice")
    library = shared_library(ROOT / "tests/native/programs/advice.cpp")
    wrapper = ["env", f"LD_PRELOAD={library}", f"ADVICE_LOG={log}", *settings]
    *_, last = app.launch(path, steps, wrapper).values()
    lines = map(str.split, log.read_text().splitlines())
    return last, [int(size) for advice, size in lines if advice == "read"]


@pytest.mark.long
def test_the_weights_are_fetched_before_the_packing_begins(app, subject):
    _, sizes = launch_logging_advice(app, subject("near_twins")[0], "background load settle")

    assert sum(sizes) // MIB == 18


@pytest.mark.long
def test_only_packed_weights_are_fetched_for_a_run_that_has_waited(app, subject):
    path, _ = subject("quantized")

    _, sizes = launch_logging_advice(app, path, "background load run=2048")

    assert sum(sizes) == sum(file.stat().st_size for file in app.cache.rglob("packed-*"))


@pytest.mark.long
def test_the_packing_only_waits_for_the_first_run_on_a_faked_old_kernel(app, subject):
    path, expected = subject("near_twins")

    ran, sizes = launch_logging_advice(app, path, "background load run=8192", "OLD_KERNEL=1")

    assert_right(ran, expected)
    assert (ran.is_packing, set(sizes)) == (True, {0})


def test_a_model_whose_packing_fails_keeps_running_and_says_so(app, subject, disk_path):
    source, expected = subject("near_twins")
    path = shutil.copy(source, disk_path)

    ran = app.launch(path, "background load delete settle run=1")["run=1"]

    assert_right(ran, expected)
    assert (ran.weights, ran.is_packing) == ("MAPPED", False)
    assert "packing them failed" in ran.notes


def test_a_packing_that_fails_midway_counts_and_removes_what_it_wrote(app, subject, disk_path):
    def launch():
        path = shutil.copy(subject("near_twins")[0], disk_path)
        return app.launch(path, f"background load cache-reaches={MIB} delete settle cache-size")

    failed = counted_by_the_kernel(app, launch, "cache-size", slack=MIB - 1)["cache-size"]

    assert (failed.weights, failed.result[0] < MIB) == ("MAPPED", True)
    assert failed.written > 16 * MIB


@pytest.mark.parametrize("kind", ["tied_embedding", "quantized"])
def test_packing_in_the_background_reports_the_same_mapped_bytes(app, subject, kind):
    path, _ = subject(kind)

    plain = app.launch(path, "load")["load"]

    assert app.launch(path, "background load settle")["settle"].mapped == plain.mapped > 0
