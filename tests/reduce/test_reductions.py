"""Sums, products and extremes."""

import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from oracle import (
    FLT_MAX,
    U,
    assert_canonical,
    assert_same,
    close_to,
    everything,
    exact,
    negated,
    operands,
    raw,
    with_exceptions,
    words,
)

from double32_dtype import double32, fast, from_words

LENGTHS = [1, 2, 3, 17, 31, 32, 33, 100, 511, 512, 513, 1500, 8192, 8193, 20_011]


def assert_sum(got, terms, limit=8):
    assert_canonical(got)
    assert abs(exact(got) - sum(terms)) <= limit * U**2 * sum(map(abs, terms))


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("signed", [False, True])
def test_sum(length, signed):
    x = operands(length, length, -3, 3, signed)
    assert_sum(x.sum(), exact(x))
    assert_sum(fast.add.reduce(x), exact(x))
    assert_same(np.repeat(x, 3)[::3].sum(), x.sum())


@pytest.mark.parametrize("value", [0.01, *np.random.default_rng(1).uniform(0.5, 1, 6)])
def test_ten_million_copies(value):
    """The second array reaches the loop in over a thousand chunks."""
    for x in (np.full(10**7, value, double32), np.full(10**7, value, np.float32)):
        truth = 10**7 * exact(x[0])
        assert abs(exact(x.sum(dtype=double32)) - truth) <= 8 * U**2 * truth


def test_the_error_does_not_grow_with_the_number_of_chunks():
    x = np.full(4_000_000, 0.01, np.dtype(double32).newbyteorder())
    truth = len(x) * exact(x[0])
    with np.errstate():
        np.setbufsize(64)
        assert abs(exact(x.sum()) - truth) <= 2 * U**2 * truth


def test_float32_is_summed_without_a_copy():
    x = np.ones(2_000_000, np.float32)
    tracemalloc.start()
    total = np.sum(x, dtype=double32)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == len(x)
    assert peak < x.nbytes / 20


def test_only_the_fast_sum_uses_the_fast_kernel():
    for length in (2, 1024):
        x = np.zeros(length, double32)
        x[0], x[length // 32 or 1] = raw(1, 2.0**-30), raw(-1, 2.0**-60)
        assert_same(x.sum(), raw(2.0**-30, 2.0**-60))
        assert_same(fast.add.reduce(x), raw(2.0**-30))


def test_axes_where_initial_and_empty():
    whole = np.random.default_rng(2).integers(-(2**36), 2**36, (5, 70, 40))
    x, mask = double32(whole), whole % 3 > 0
    for options in [
        {},
        {"axis": 0},
        {"axis": -1},
        {"axis": (0, 2), "keepdims": True},
        {"where": mask},
        {"initial": 7},
    ]:
        assert_same(x.sum(**options), double32(whole.sum(**options)))
    assert_same(x[:, :0].sum(axis=1), raw(np.zeros((5, 40))))
    assert_same(x.cumsum(axis=1), double32(whole.cumsum(axis=1)))
    assert_same(np.add.reduceat(x, [0, 1, 50], 1), double32(np.add.reduceat(whole, [0, 1, 50], 1)))
    places = whole[0, 0] % 5
    np.add.at(x, places, x[:1].copy())
    np.add.at(whole, places, whole[:1].copy())
    assert_same(x, double32(whole))


def test_mean_and_variance_of_data_with_a_large_offset():
    x = double32(1e7) + operands(3, 3000, -1, 1)
    values = exact(x)
    mean = sum(values) / len(values)
    variance = sum((v - mean) ** 2 for v in values) / len(values)
    assert abs(exact(x.mean()) / mean - 1) < 4 * U**2
    assert abs(exact(x.var()) / variance - 1) < 16 * U**2
    assert x.std() == np.sqrt(x.var())


@pytest.mark.parametrize("length", [3, 100, 9000])
@pytest.mark.parametrize("ufunc", [np.add, fast.add, np.multiply])
@pytest.mark.parametrize(
    "values",
    [
        [np.inf],
        [-np.inf],
        [np.nan],
        [np.inf, -np.inf],
        [np.inf, np.nan],
        [FLT_MAX, FLT_MAX],
        [0, np.inf],
        [-0.0],
    ],
)
def test_special_values_and_exceptions(ufunc, values, length):
    singles = np.ones(length, np.float32)
    singles[[1, -1][: len(values)]] = values
    want, expected = with_exceptions((np.add if ufunc is fast.add else ufunc).reduce, singles)
    got, seen = with_exceptions(ufunc.reduce, raw(singles))
    assert_same(got, raw(np.nan if np.isnan(want) else want))  # x86 makes a negative NaN
    assert seen == expected


@pytest.mark.parametrize("length", [1, 5, 600])
def test_the_sign_of_a_zero_sum(length):
    for zeros in (np.full(length, -0.0), np.append(np.full(length, -0.0), 0)):
        for options in ({}, {"initial": -0.0}):
            assert_same(raw(zeros).sum(**options), raw(zeros.sum(**options)))


@pytest.mark.parametrize("repeats", [1, 300])
def test_the_order_of_the_tree_makes_nothing_overflow(repeats):
    x = raw(np.tile([3e38, -3e38], 2 * repeats))
    assert with_exceptions(np.sum, x) == (0, set())
    assert with_exceptions(np.sum, x[:-1]) == (x[0], set())
    x[1] = -np.inf
    assert with_exceptions(np.sum, x) == (-np.inf, set())


def test_a_sum_whose_steps_overflow_is_rescued():
    x = np.zeros(600, double32)
    x[0], x[32] = raw(-1.5 * 2.0**104), raw(FLT_MAX)
    with np.errstate(all="raise"):
        assert exact(x.sum()) == sum(exact(x))


@pytest.mark.parametrize("length", [5, 63, 64, 511, 512, 1100])
def test_prod(length):
    x = np.exp(operands(4, length, -9, -3)) * np.where(np.arange(length) % 7, 1, -1)
    truth = 3 * math.prod(exact(x))
    assert abs(exact(x.prod(initial=3)) / truth - 1) <= 4 * length * U**2
    assert abs(exact(3 * x.cumprod()[-1]) / truth - 1) <= 4 * length * U**2


def test_prod_overflows_only_if_its_result_does():
    x = raw(np.tile([2.0**100, 2.0**-100], 500))
    assert with_exceptions(np.prod, x) == (1, set())
    assert with_exceptions(np.prod, x[::2]) == (np.inf, {"overflow"})
    assert with_exceptions(np.prod, x[1::2]) == (0, {"underflow"})
    assert exact(np.prod(raw([2.0**-149, *[2] * 100]))) == Fraction(1, 2**49)


@pytest.mark.parametrize("length", LENGTHS)
def test_extremes_are_by_exact_value_and_first_come(length):
    x = close_to(length, raw(np.full(length, 1.5)))
    x = np.concatenate([x, negated(x), x])
    values = exact(x)
    for reduce, quiet, find, choose in [
        (np.max, np.fmax, np.argmax, max),
        (np.min, np.fmin, np.argmin, min),
    ]:
        assert exact(reduce(x)) == exact(quiet.reduce(x[::-1])) == choose(values)
        assert find(x) == values.index(choose(values))


@pytest.mark.parametrize("place", [0, 1, 700, 8192, 19_999])
def test_extremes_with_nan(place):
    x = operands(5, 20_000)
    rest = np.delete(x, [place, -1])
    x[[place, -1]] = np.nan
    with np.errstate(all="raise"):
        assert np.isnan([x.max(), x.min()]).all()
        assert x.argmax() == x.argmin() == place
        assert (np.nanmax(x), np.nanmin(x)) == (rest.max(), rest.min())
    with pytest.raises(ValueError, match="zero-size"):
        x[:0].max()


@pytest.mark.parametrize("ufunc", [np.maximum, np.minimum, np.fmax, np.fmin, np._core.umath.clip])
def test_elementwise_extremes_follow_numpy(ufunc):
    arguments = [words(everything(seed, 5000))[0] for seed in range(ufunc.nin)]
    got, seen = with_exceptions(ufunc, *map(raw, arguments))
    np.testing.assert_array_equal(got.astype(np.float32), ufunc(*arguments))
    assert not seen


def test_clip_sees_the_low_word():
    x = raw([1, 1, 1], [-1e-20, 0, 1e-20])
    assert_same(np.clip(x, 1, 2), raw([1, 1, 1], [0, 0, 1e-20]))
    assert_same(x.clip(0, np.float32(1)), raw([1, 1, 1], [-1e-20, 0, 0]))


@pytest.mark.skipif(not hasattr(np, "minmax"), reason="before NumPy 2.6")
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_minmax_is_min_and_max(axis):
    x = from_words(
        np.ones((37, 301), "f"), np.random.default_rng(0).normal(size=(37, 301)).astype("f") / 2**80
    )
    with_nan = x.copy()
    with_nan[5, 7] = np.nan
    for array in (x, x.T, x[::-2, ::3], with_nan):
        for options in ({}, {"keepdims": True}, {"initial": 1, "where": array < 1}):
            least, most = np.minmax(array, axis, **options)
            assert least.dtype == most.dtype == double32
            assert_same(least, array.min(axis, **options))
            assert_same(most, array.max(axis, **options))
