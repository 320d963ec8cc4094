"""Sorting and searching, and what is built on them. Any FallbackWarning is an error here."""

import numpy as np
import pytest
from oracle import everything
from pinned import full_width
from random_programs import bits, order_of

import double32_dtype.numpy as xp
from double32_dtype import double32

# Around the first run, a group's stretch of a merge, and their doubles.
LENGTHS = [1, 2, 15, 16, 17, 33, 2047, 2048, 4097, 9001]


def awkward(seed, *shape, dtype=double32):
    """Values of every size and sign, with many repeats, and for floats many zeros and NaNs."""
    rng, size = np.random.default_rng(seed), int(np.prod(shape))
    if np.dtype(dtype).kind in "biu":
        values = rng.integers(-(2**63), 2**63, size) >> rng.integers(0, 64, size)
    else:
        values = everything(seed, size)
        values[rng.random(size) < 0.1] = 0
        values[rng.random(size) < 0.1] = np.nan
        np.negative(values, out=values, where=rng.random(size) < 0.5)
    with np.errstate(all="ignore"):
        return values[rng.integers(size, size=shape)].astype(dtype)


def assert_same(got, want):
    if isinstance(want, tuple):
        assert len(got) == len(want)
        for part, wanted in zip(got, want, strict=True):
            assert_same(part, wanted)
        return
    assert (got.shape, got.dtype) == (want.shape, want.dtype)
    assert bits(np.asarray(got)).tobytes() == bits(want).tobytes()


def check(gpu, function, *operands):
    assert_same(function(*map(gpu.array, operands)), function(*operands))


def test_every_length_sorts_as_the_dtype_does(any_device):
    for length in LENGTHS:
        x = awkward(length, length)
        check(any_device, np.sort, x)
        check(any_device, lambda x: np.sort(x, kind="stable"), x)
        assert_same(np.argsort(any_device.array(x)), np.argsort(x, stable=True))


@pytest.mark.parametrize("dtype", [np.float32, np.int64, np.int32, np.bool_])
def test_other_types_sort(eager_or_lazy, dtype):
    x = awkward(1, 2, 2100, dtype=dtype)
    check(eager_or_lazy, lambda x: (np.sort(x, stable=True), x.argsort(stable=True)), x)
    check(eager_or_lazy, lambda x: np.sort(x[0]).searchsorted(x[1]), x)
    check(eager_or_lazy, lambda x: np.sort(x[0]).searchsorted(x[0, 7], "right"), x)


@pytest.mark.parametrize("axis", [0, 1, -1, None])
def test_any_axis_of_any_view_sorts_into_numpy_s_layout(eager_or_lazy, axis):
    x = awkward(2, 37, 6, 41)
    for view in (lambda x: x, lambda x: x[::-1, 1:, ::2].transpose(1, 2, 0)):
        for function in (np.sort, np.argsort):
            want = function(view(x), axis, stable=True)
            got = function(view(eager_or_lazy.array(x)), axis, stable=True)
            assert_same(got, want)
            assert order_of(got) == order_of(want)


def test_a_list_of_arrays_is_an_operand(lazy):
    x = np.array([3, 1, 2, 1])
    assert_same(xp.sort([lazy.array(x), x[::-1]], 0), np.sort([x, x[::-1]], 0))
    assert_same(xp.unique([lazy.array(x), x + 1]), np.arange(1, 5))


def test_a_view_is_sorted_in_place(eager_or_lazy):
    def program(x):
        x[1:, ::-2].sort(axis=0)
        return x

    x = awkward(3, 50, 7)
    assert_same(program(eager_or_lazy.array(x)), program(x))


def test_descending_order_keeps_nan_last_and_ties_in_order(eager_or_lazy):
    x = eager_or_lazy.array(np.array([1, np.nan, 3, 1, -np.inf]))
    assert x.argsort(descending=True).tolist() == [2, 0, 3, 4, 1]
    x.sort(descending=True)
    np.testing.assert_array_equal(np.asarray(x), [3, 1, 1, -np.inf, np.nan])
    n = eager_or_lazy.array(np.array([0, -(2**63), 5]))
    assert n.argsort(descending=True).tolist() == [2, 0, 1]


def test_float64_values_that_are_fetched_as_equal_are_ties(any_device):
    """The low words lie on both sides of float64's last place, on its halves and far below it."""
    rng = np.random.default_rng(4)
    high = rng.choice([1, -1, 1.5, -3, 2.0**-85, 2.0**100], 3000)
    low = (
        high * rng.integers(-9, 10, 3000) * 2.0 ** rng.choice([-62, -56, -55, -54, -53, -40], 3000)
    )
    pairs = high.astype(double32) + low.astype(double32)
    x, rounded = any_device.array(pairs).astype(np.float64), pairs.astype(np.float64)
    assert (pairs.argsort(stable=True) != rounded.argsort(stable=True)).any()
    assert_same(x.argsort(), rounded.argsort(stable=True))
    for side in ("left", "right"):
        assert_same(np.sort(x).searchsorted(x, side), np.sort(rounded).searchsorted(rounded, side))


def test_no_value_puts_a_sort_in_doubt(open_device):
    gpu, x = open_device("webgpu"), awkward(5, 3000)
    a, before = gpu.array(x), gpu.queue.tally.redone
    results = np.sort(a), a.astype(np.float64).argsort(), np.sort(a).searchsorted(a)
    gpu.synchronize()
    assert gpu.queue.tally.redone == before
    assert_same(results[0], np.sort(x))


def test_partitions_are_valid(eager_or_lazy):
    x = np.random.default_rng(6).integers(50, size=(3, 200))
    a, want = eager_or_lazy.array(x), np.sort(x)
    in_place = a.copy()
    in_place.partition([5, -2])
    by_places = np.take_along_axis(a, np.argpartition(a, [5, -2]), 1)
    for got in map(np.asarray, (np.partition(a, [5, -2]), in_place, by_places)):
        assert (got[:, [5, -2]] == want[:, [5, -2]]).all()
        assert (np.sort(got) == want).all()
        assert (got[:, :5] <= got[:, 5:6]).all()
        assert (got[:, 5:] >= got[:, 5:6]).all()


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda x: np.sort(x, 1), np.exceptions.AxisError),
        (lambda x: np.sort(x, kind="bubble"), ValueError),
        (lambda x: x.argsort(kind="stable", stable=True), ValueError),
        (lambda x: x.sort(None), TypeError),
        (lambda x: np.broadcast_to(x, (2, 9)).sort(), ValueError),
        (lambda x: np.partition(x, 9), ValueError),
        (lambda x: x.argpartition(0.5), TypeError),
        (lambda x: np.quantile(x, 1.5), ValueError),
        (lambda x: np.unique(x, axis=1), np.exceptions.AxisError),
    ],
)
def test_a_wrong_call_raises_numpy_s_error(lazy, call, error):
    for x in (np.arange(9.0), lazy.array(np.arange(9.0))):
        with pytest.raises(error):
            call(x)


@pytest.mark.parametrize("dtype", [double32, np.int64, np.bool_])
def test_unique_has_all_its_options(eager_or_lazy, dtype):
    x = awkward(7, 30, 21, dtype=dtype)
    check(eager_or_lazy, np.unique, x)
    check(eager_or_lazy, lambda x: np.unique(x, return_counts=True), x)
    check(eager_or_lazy, lambda x: np.unique(x, True, True, True), x)
    check(eager_or_lazy, lambda x: tuple(np.unique_all(x)), x)  # in which each NaN is apart
    check(eager_or_lazy, lambda x: np.unique(x[:1, :1], True, True, True), x)


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_unique_takes_whole_slices(eager_or_lazy, axis):
    x = np.moveaxis(np.random.default_rng(8).integers(-1, 2, (300, 2, 2)), 0, axis)
    check(eager_or_lazy, lambda x: np.unique(x, True, True, True, axis), x)


@pytest.mark.parametrize(
    "function",
    [
        np.isin,
        lambda a, b: np.isin(a / 4, b, invert=True),
        np.union1d,
        np.intersect1d,
        np.setdiff1d,
        np.setxor1d,
        lambda a, b: np.lexsort((a % 7, b % 5, a % 3)),
    ],
)
def test_sets_and_several_keys(eager_or_lazy, function):
    check(eager_or_lazy, function, *np.random.default_rng(9).integers(-200, 200, (2, 3, 70)))


@pytest.mark.parametrize("axis", [None, 0, 1, (0, 2)])
def test_medians_and_quantiles_have_the_dtype_s_bits(eager_or_lazy, axis):
    x = full_width("quantiles", 5 * 12 * 7).reshape(5, 12, 7)
    with_nan = x.copy()
    with_nan[2, 3, 4] = np.nan
    for values in (x, with_nan):
        check(eager_or_lazy, lambda x: np.median(x, axis), values)
        check(eager_or_lazy, lambda x: np.quantile(x, 0.37, axis, keepdims=True), values)
        check(eager_or_lazy, lambda x: np.percentile(x, [0, 80], axis, method="nearest"), values)


@pytest.mark.parametrize("method", ["linear", "hazen", "midpoint", "lower", "inverted_cdf"])
@pytest.mark.parametrize("dtype", [np.float64, np.int64])
def test_quantiles_agree_with_float64(eager_or_lazy, method, dtype):
    x, levels = (
        np.random.default_rng(10).uniform(1, 999, (3, 101)).astype(dtype),
        [0, 0.123, 0.7, 1],
    )
    a, want = eager_or_lazy.array(x), np.quantile(x, levels, 1, method=method)
    for q in (levels, eager_or_lazy.array(np.array(levels))):
        got = np.quantile(a, q, 1, method=method)
        np.testing.assert_allclose(np.asarray(got), want, rtol=2.0**-45, strict=True)
    np.testing.assert_allclose(float(np.median(a[:, 1:])), np.median(x[:, 1:]), rtol=2.0**-45)
