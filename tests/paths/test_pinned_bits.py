"""No release, path or platform changes a promised bit."""

import sys

import pinned
import pytest
from programs import ROOT, run

from double32_dtype import _core


@pytest.mark.parametrize("level", _core.simd_levels())
@pytest.mark.parametrize("group", pinned.GROUPS)
def test_the_stored_digests_hold(group, level):
    printed = run(sys.executable, pinned.__file__, group, environment={"DOUBLE32_SIMD": level})
    stored = (ROOT / "tests" / "digests" / f"{group}.txt").read_text()
    assert stored
    assert not set(stored.splitlines()) - set(printed.stdout.splitlines())
