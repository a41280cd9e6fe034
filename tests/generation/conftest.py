import pytest

from tests.rigs.models import language, with_tasks
from tests.rigs.text.talker import Talker


@pytest.fixture(scope="module")
def talker():
    with Talker() as started:
        yield started


@pytest.fixture
def load(talker, tmp_path):
    """Has `talker` load the tiny model, and returns it."""

    def loaded(kind="in-place", *, is_scripted=False, into=talker, **how):
        proto = language.language_model(kind, is_scripted=is_scripted)
        language.write_language_project(tmp_path, proto, **how)
        with_tasks.write_tables(tmp_path)
        into.load(tmp_path)
        return into

    return loaded
