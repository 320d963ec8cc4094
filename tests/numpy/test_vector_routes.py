"""Calls that have a quick route give the bits of the plain one."""

import numpy as np
import pytest
from oracle import assert_same, everything, exact, with_exceptions
from pinned import full_width

import double32_dtype as d32
from double32_dtype import double32


@pytest.mark.parametrize("ufunc", [np.add, np.subtract, np.divide, np.maximum, d32.fast.add])
@pytest.mark.parametrize("step", [1, -2])
def test_at_goes_through_the_indices_in_turn(ufunc, step):
    places = np.random.default_rng(0).integers(-50, 50, 600)
    for values in (everything(2, 600), full_width("one", 1)[0]):
        got, want = (full_width("x", 100)[::step][:50] for _ in range(2))
        _, seen = with_exceptions(ufunc.at, got, places, values)
        expected = set()
        for place, value in zip(places, np.broadcast_to(values, 600), strict=True):
            want[place], raised = with_exceptions(ufunc, want[place], value)
            expected |= raised
        assert_same(got, want)
        assert seen == expected


def test_at_refuses_an_index_out_of_range():
    with pytest.raises(IndexError):
        np.add.at(np.zeros(3, double32), [0, 3], double32(1))


@pytest.mark.parametrize("dtype", "bBhHiIlLqQ")
def test_integers_of_every_width_are_cast_alike_in_any_layout(dtype):
    limits, rng = np.iinfo(dtype), np.random.default_rng(0)
    small = rng.integers(max(limits.min, -(2**31)), min(limits.max, 2**31 - 1), 600, dtype, True)
    assert exact(small.astype(double32)) == small.tolist()
    for edge in (limits.min, limits.max, 2**31, -(2**31) - 1, 2**32, 2**64 - 2**20):
        if limits.min <= edge <= limits.max:
            small[300] = edge
            assert (
                small.astype(double32).tobytes() == small.repeat(2)[::2].astype(double32).tobytes()
            )


def test_arange_past_one_stage():
    start, step = full_width("ends", 2, 0, 0)
    got = np.arange(start, start + 1000 * step, step, dtype=double32)
    assert_same(got[2:], d32.fma(np.arange(2, len(got)), got[1] - got[0], got[0]))
