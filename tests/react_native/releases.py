"""The releases of React Native that a test runs on, through the `hermes` fixture."""

import pytest

from tests.rigs.hermes.engine import NEWEST, OLDEST

_NEWEST = pytest.param(NEWEST, id=NEWEST.react_native.version)
RELEASES = [_NEWEST, pytest.param(OLDEST, id=OLDEST.react_native.version, marks=pytest.mark.long)]
newest_only = pytest.mark.parametrize("hermes", [_NEWEST], indirect=True)
