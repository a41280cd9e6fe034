"""A 32-bit app has little address space, so a mapping must give all of its own back."""

from pathlib import Path

import pytest

from sdkgen.sizes import MIB
from tests.rigs.native.core import build_on_core
from tests.rigs.native.programs import run


@pytest.mark.parametrize("size", [64, 2 * MIB, 2 * MIB + 64])
def test_a_mapping_of_any_size_leaves_no_address_space_taken(size):
    program = build_on_core(Path(__file__).with_name("programs") / "address_space.cpp")

    assert int(run([program, size])) < MIB // 2
