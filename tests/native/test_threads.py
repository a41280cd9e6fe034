"""The core under TSan."""

from pathlib import Path

import pytest

from sdkgen.toolchain.compiler import sdk_flags
from sdkgen.toolchain.objc_program import find_objc_toolchain
from tests.rigs.faults.sanitizers import SYMBOLIZER
from tests.rigs.native.core import core_sources
from tests.rigs.native.programs import read_sources, run

pytestmark = pytest.mark.long

FLAGS = ["-fsanitize=thread", "-O1", "-gline-tables-only"]
CORE = core_sources()


def run_threads(core, playground, scratch, steps):
    compiler = find_objc_toolchain().compiler
    sources = core | read_sources(Path(__file__).with_name("programs") / "eight_threads.cpp")
    objects = compiler.compile(sources, ".cpp", [*sdk_flags(), *FLAGS])
    # TSan cannot see ONNX Runtime's atomics, so what that does through libc would look like races.
    (scratch / "suppressions").write_text("called_from_lib:libonnxruntime.so\n")
    env = {
        "LD_LIBRARY_PATH": str(playground.folder / "lib"),
        "TSAN_OPTIONS": f"halt_on_error=1:{SYMBOLIZER}:suppressions={scratch}/suppressions",
    }
    program = compiler.link("threads", objects, [*FLAGS, "-ldl"])
    return run([program, scratch / "cache", steps], cwd=playground.folder, env=env)


def test_eight_threads_load_run_cancel_and_close(playground, disk_path):
    output = run_threads(CORE, playground, disk_path, steps=400)

    print(output)
    assert {line.split()[1] for line in output.splitlines() if line.startswith("count ")} == {
        *("loaded-mapped", "loaded-cached", "loaded-heap", "loaded-packing", "load-cancelled"),
        *("ran", "ran-reserved", "run-cancelled", "closed", "disturbed"),
    }, output


def test_a_close_that_takes_no_lock_is_caught(playground, disk_path):
    lock = "const std::scoped_lock lock(in_use_);"
    assert lock in CORE["core/run/session.cpp"]
    broken = CORE | {"core/run/session.cpp": CORE["core/run/session.cpp"].replace(lock, "")}

    with pytest.raises(AssertionError, match=r"(?s)ThreadSanitizer: .*Session::close"):
        run_threads(broken, playground, disk_path, steps=400)
