"""Sums and extremes of a few elements, whose loops read less than a vector."""

from functools import partial

import numpy as np
import pytest
from oracle import everything, raw, with_exceptions
from pinned import full_width

from double32_dtype import double32

EXTREMES = [np.maximum, np.minimum, np.fmax, np.fmin]
WIDTHS = [*range(1, 70), 95, 96, 97, 100, 257, 480, 481, 511, 512]


def in_tree_order(ufunc, x):
    """Each row in the order of a sum, but filled up with its first value."""
    if x.shape[1] > 64:
        x = np.hstack([x, x[:, :1].repeat(512 - x.shape[1], 1)]).reshape(len(x), 16, 32)
        while x.shape[1] > 1:
            x = ufunc(x[:, ::2], x[:, 1::2])
    x = x.reshape(len(x), -1).copy()
    while (count := x.shape[1]) > 1:
        half = 1 << (count - 1).bit_length() - 1
        x[:, : count - half] = ufunc(x[:, : count - half], x[:, half:])
        x = x[:, :half]
    return x[:, 0]


def with_ties(ufunc, width):
    """Rows whose extreme is one of several zeros or NaNs, so that the order shows."""
    rng = np.random.default_rng(width)
    losers = abs(full_width("x", 60 * width)) * (-1 if ufunc in (np.maximum, np.fmax) else 1)
    zeros = raw(rng.choice([0.0, -0.0], len(losers)))
    nans = raw((0x7FC00000 + np.arange(len(losers), dtype=np.int32)).view(np.float32))
    x = np.where(rng.random(len(losers)) < 3 / width, zeros, losers)
    share_of_nans = np.repeat([0, 2 / width, 1], 20 * width)
    return np.where(rng.random(len(x)) < share_of_nans, nans, x).reshape(60, width)


@pytest.mark.parametrize("ufunc", EXTREMES)
def test_extremes_of_rows(ufunc):
    first = double32({np.maximum: -np.inf, np.minimum: np.inf}.get(ufunc, np.nan))
    for width in WIDTHS:
        for x in (with_ties(ufunc, width), full_width("x", 60 * width).reshape(60, width)):
            want = ufunc(first, in_tree_order(ufunc, x)).tobytes()
            for view in (x, x.repeat(2, 1)[:, ::2]):
                got = np.array([ufunc.reduce(row, initial=first) for row in view])
                assert got.tobytes() == want, width


@pytest.mark.parametrize("function", [np.argmax, np.argmin])
def test_places_of_extremes(function):
    for width in WIDTHS:
        x = with_ties(np.maximum if function is np.argmax else np.minimum, width)
        assert np.array_equal(function(x, axis=1), function(x.astype(float), axis=1))


@pytest.mark.parametrize("ufunc", [np.add, np.subtract, *EXTREMES])
def test_less_than_a_vector(ufunc):
    for count in range(1, 70):
        for both in (everything(count, 2 * count), full_width("x", 2 * count)):
            x, y = both.reshape(2, count)
            out = np.full(count + 1, 7, double32)
            _, seen = with_exceptions(partial(ufunc, out=out[:-1]), x, y)
            want, expected = with_exceptions(ufunc, x.repeat(2)[::2], y.repeat(2)[::2])
            assert out.tobytes() == np.append(want, double32(7)).tobytes()
            assert seen == expected
