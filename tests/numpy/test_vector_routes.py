"""Calls that have a quick route give the bits of the plain one."""

import numpy as np
import pytest
from oracle import assert_same, close_to, everything, exact, negated, operands, raw, with_exceptions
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


def test_arange_past_one_buffer():
    start, step = full_width("ends", 2, 0, 0)
    got = np.arange(start, start + 1000 * step, step, dtype=double32)
    assert_same(got[2:], d32.fma(np.arange(2, len(got)), got[1] - got[0], got[0]))


def one_by_one(function, *arrays):
    """Single elements take the plain route. Returns what `with_exceptions` does."""
    calls = [
        with_exceptions(function, *xs) for xs in zip(*(x[:, None] for x in arrays), strict=True)
    ]
    return np.concatenate([result for result, _ in calls]), set().union(
        *(seen for _, seen in calls)
    )


def assert_as_one_by_one(function, *arrays):
    (got, seen), (want, expected) = (
        with_exceptions(function, *arrays),
        one_by_one(function, *arrays),
    )
    assert got.tobytes() == want.tobytes()
    assert seen == expected


@pytest.mark.parametrize("dtype", "?bBhHiIlLqQe")
def test_casts_to_narrow_types(dtype):
    whole = np.rint(operands(1, 1500, 0, 30))
    for x in (operands(1, 1500, -26, 30), close_to(2, whole[whole != 0]), everything(3, 1500)):
        for view in (x, x[::-3]):
            assert_as_one_by_one(lambda x: x.astype(dtype), view)


@pytest.mark.parametrize("ufunc", [np.equal, np.not_equal, np.less, np.greater_equal])
def test_comparisons_with_neighbouring_float64_values(ufunc):
    x = everything(1, 1500)
    with np.errstate(all="ignore"):
        neighbours = [np.nextafter(x.astype(float), end) for end in (-np.inf, np.inf)]
    for wide in (x.astype(float), *neighbours):
        assert_as_one_by_one(ufunc, x, wide)
        assert_as_one_by_one(ufunc, wide[::2], x[::2])


@pytest.mark.parametrize("ufunc", [np.multiply, np.divide, np.square, np.power])
@pytest.mark.parametrize("first", [1, 2.0**-110], ids=["usual", "tiny"])
def test_the_first_vector_of_a_span_changes_no_bit(ufunc, first):
    x = np.concatenate([operands(1, 2500, -149, -40), everything(2, 2500)])
    y = np.where(np.arange(5000) % 97, raw(0.5), everything(3, 5000))
    if ufunc is not np.power:
        y[100:] = np.concatenate([operands(4, 2400, -60, 60), everything(5, 2500)])
    x[:32] = first
    assert_as_one_by_one(ufunc, *(x, y)[: ufunc.nin])


@pytest.mark.parametrize("ufunc", [np.add, np.subtract])
def test_a_running_sum_is_renormalized_when_it_must_be(ufunc):
    cancelling = operands(1, 2000, -2, 2)
    cancelling[1::2] = negated(close_to(2, cancelling[::2]))
    # Each of these leaves the sum's low word just past a tie.
    sign = 1 if ufunc is np.add else -1
    past_ties = sign * np.tile(raw([2.0**-24, -(2.0**-24)], [2.0**-49, -(2.0**-49)]), 50)
    for x in (cancelling, np.append(raw(1, 2.0**-48), past_ties), operands(3, 2000, -26, 0)):
        sums = ufunc.accumulate(x)
        assert_same(sums[1:], ufunc(sums[:-1], x[1:]))


@pytest.mark.parametrize("exponents", [(-53, -49), (-28, -25), (58, 64), (-80, -70), (125, 127)])
def test_short_calls_report_only_real_exceptions(exponents):
    """On either side of the limits of csrc/base/moderate.h."""
    x, y = (operands(seed, 1200, *exponents).reshape(-1, 12) for seed in (1, 2))
    padding = np.zeros(20, double32)
    for a, b in zip(x, y, strict=True):
        long_a, long_b = np.append(a, padding), np.append(b, padding)
        for function in (np.add, np.subtract, np.dot):
            got, seen = with_exceptions(function, a, b)
            want, expected = with_exceptions(function, long_a, long_b)
            assert_same(np.ravel(got), np.ravel(want)[:12])
            assert seen == expected


@pytest.mark.parametrize("width", [2, 10, 33, 64, 100, 257, 512])
def test_sums_of_rows_and_of_segments_are_sums(width):
    x = full_width("x", 20 * width).reshape(20, width)
    assert_same(x.sum(axis=1), np.array([row.repeat(2)[::2].sum() for row in x]))
    segments = np.add.reduceat(x.ravel(), np.arange(0, x.size, width))
    assert_same(segments, np.array([np.add.reduce(row, initial=None) for row in x]))
