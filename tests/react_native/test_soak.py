from dataclasses import replace

import pytest

from sdkgen.harness.sites.opening import scratch_folder
from tests.rigs.faults.soak import FULL, soak
from tests.rigs.native.programs import library_folder
from tests.rigs.native.react_native import case_sources

# The collector frees outputs. Left to itself, it lets enough of them wait to hide a leak.
STEADY_ENGINE = {
    "JSC_gcMaxHeapSize": "2000000",
    "JSC_useGenerationalGC": "0",
    "JSC_useJIT": "0",
    "JSC_numberOfGCMarkers": "1",
}
# Even so, the engine's own memory comes and goes.
SIZE = replace(FULL, settling_kib=16 * 1024)


@pytest.mark.long
def test_typescript_levels_off(build, model_folder, tmp_path):
    script = build.bundle("cases/soak.ts", case_sources(), tmp_path / "soak.js")
    env = {"LD_LIBRARY_PATH": str(library_folder(tmp_path / "lib")), **STEADY_ENGINE}
    with scratch_folder() as scratch:
        rising = soak([build.plain_host(), script], SIZE, scratch, cwd=model_folder, env=env)

    assert rising == set()
