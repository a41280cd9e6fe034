"""What a Java app never closes is freed in time, and uses up nothing that Android has few of."""

from pathlib import Path

import pytest

from tests.rigs.native.programs import compile_java, read_sources, run_java, sdk_jar


@pytest.fixture
def forgetful(playground, disk_path):
    jars = [sdk_jar(playground.sdk)]
    source = Path(__file__).with_name("programs") / "Forgetful.java"
    jars.append(compile_java(read_sources(source), *jars))
    # With so much room, Java's own objects bring no collection about.
    options = [f"-Djava.library.path={playground.folder / 'lib'}", "-Xmx2g", "-Xmn1g"]
    where = {"cwd": playground.folder, "env": {"XDG_CACHE_HOME": str(disk_path)}}

    def number_after(action):
        return int(run_java(jars, "Forgetful", action, options=options, **where).split()[-1])

    return number_after


@pytest.mark.parametrize("kind", ["tensors", "outputs", "strings", "sequences", "models"])
def test_400_mib_of_forgotten_objects_never_pile_up(forgetful, kind):
    assert forgetful(kind) < 250


def test_an_app_that_closes_its_large_tensors_is_paused_once(forgetful):
    assert forgetful("tidy") == 1


def test_wrapped_tensors_hold_no_global_reference(forgetful):
    assert forgetful("wraps") < 1000


def test_a_wrapped_buffer_lives_exactly_as_long_as_its_tensors_memory(forgetful):
    assert forgetful("buffer") == 7
