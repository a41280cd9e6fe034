"""What a Java app never closes is freed in time, and uses up nothing that Android has few of."""

import pytest

from tests.native.vms import PROGRAMS, vm_command
from tests.rigs.marks import long
from tests.rigs.native.programs import run_checking_jni

# With so much room, Java's own objects seldom cause a collection. ART gets a phone's heap.
ROOMY = {
    "jvm": ("-Xcheck:jni", "-Xmx2g", "-Xmn1g"),
    "art": ("-Xmx256m", "-Xms16m", "-XX:HeapMinFree=8m", "-XX:HeapMaxFree=32m"),
}
on_both_vms = pytest.mark.parametrize("vm", ROOMY)


@pytest.fixture
def forgetful(playground, disk_path):
    def number_after(vm, *action, heap=None):
        options = [f"-Djava.io.tmpdir={disk_path}", *(heap or ROOMY[vm])]
        command = vm_command(vm, playground, [PROGRAMS / "Forgetful.java"], options=options)
        where = {"cwd": playground.folder, "env": {"XDG_CACHE_HOME": str(disk_path)}}
        return int(run_checking_jni([*command, "Forgetful", *action], **where).split()[-1])

    return number_after


@on_both_vms
@pytest.mark.parametrize(
    "kind", ["tensors", "outputs", *map(long, ("strings", "sequences", "models"))]
)
def test_400_mib_of_forgotten_objects_never_pile_up(forgetful, vm, kind):
    assert forgetful(vm, kind) < 250


@on_both_vms
def test_forgotten_tensors_take_little_more_than_the_apps_own_peak(forgetful, vm):
    assert forgetful(vm, "after a peak") < 150


@on_both_vms
def test_an_app_that_closes_its_large_tensors_is_paused_once(forgetful, vm):
    assert forgetful(vm, "tidy") == 1


def test_wrapped_tensors_hold_no_global_reference(forgetful):
    assert forgetful("jvm", "wraps", 60_000, 60_000) < 1000


@pytest.mark.parametrize(
    ("kept", "heap"),
    [(0, None), long(60_000, None), long(60_000, ["-Xmx64m"])],
    ids=["none kept", "60,000 kept", "60,000 kept in 64 MB"],
)
def test_300_000_unclosed_wraps_do_not_abort_art(forgetful, kept, heap):
    assert forgetful("art", "wraps", 300_000, kept, heap=heap) < 1000


@on_both_vms
def test_a_wrapped_buffer_lives_exactly_as_long_as_its_tensors_memory(forgetful, vm):
    assert forgetful(vm, "buffer") == 7
