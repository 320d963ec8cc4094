"""Integers of 8 and 16 bits, and the uint64 that their sums may have."""

import numpy as np
import pytest
from device_programs import check, uniform
from oracle import everything

from double32_dtype import double32

TYPES = [np.int8, np.uint8, np.int16, np.uint16, np.uint64]


def integers(seed, dtype, count=1500):
    """Of every size, with both ends of the range among them."""
    rng, limits = np.random.default_rng(seed), np.iinfo(dtype)
    n = rng.integers(limits.min, limits.max, count, dtype, endpoint=True)
    n >>= rng.integers(0, limits.bits, count, dtype)
    ends = np.array([limits.min, limits.max, 0, 1], dtype)
    n[rng.integers(count, size=count // 5)] = rng.choice(np.append(ends, ~ends[2]), count // 5)
    return n


def arithmetic(a, b):
    quotients = a // b, a % b, np.fmod(a, b), a ** (b & 0x7F), a.astype(double32) / b
    shifts = a << b, a >> b, a << (b & 7), a >> (b & 63)
    bits = a & b, a | b, a ^ b, ~a, a < b, a >= b, a != b, np.minimum(a, b), np.sign(a)
    return a + b, a - b, a * b, -a, abs(a), a * a + 3, *quotients, *shifts, *bits


def reductions(a, b):
    table = a.reshape(30, -1)
    totals = a.sum(), table.sum(0), table.sum(1, a.dtype), (a | 1).prod(), table.mean(1, double32)
    extremes = a.max(), table.min(0), table.argmax(1), b.argmin(), np.maximum.accumulate(a)
    return *totals, *extremes, a.cumsum(), a.cumsum(dtype=a.dtype), table.any(0), table @ b[:50]


@pytest.mark.parametrize(
    ("function", "dtype"),
    [(arithmetic, x) for x in TYPES] + [(reductions, x) for x in (np.int8, np.uint8, np.uint64)],
)
def test_results_wrap_as_numpy_s_do(lazy, function, dtype):
    redone = check(lazy, function, integers(1, dtype), integers(2, dtype))
    assert redone == 0 or dtype is np.uint64


@pytest.mark.parametrize("backend", ["opencl", "webgpu"])
def test_other_back_ends(open_device, backend):
    def mixed(a, b, wide):
        return a + b, a * a, b - 200, a >> 2, b.sum(), a.argmin(), wide >> b, wide.astype(double32)

    arrays = [integers(1, dtype) for dtype in (np.int8, np.uint8, np.uint64)]
    check(open_device(backend), mixed, *arrays)


@pytest.mark.parametrize("dtype", TYPES)
def test_casts(lazy, dtype):
    def casts(n, x, wide):
        others = [*TYPES, np.int32, np.int64, bool, np.float32, double32]
        sources = x, x.astype(np.float32).clip(0, 127), wide, wide.astype(np.int32), x > 0
        return *(n.astype(other) for other in others), *(y.astype(dtype) for y in sources)

    x = np.concatenate([everything(1, 500), uniform(1000) * 300])
    x[np.isnan(x)] = 0.5
    check(lazy, casts, integers(1, dtype), x, integers(2, np.int64))


def test_promotion_and_scalars(lazy):
    def mixed(a, b, x):
        scalars = a + np.int8(-3), a * -2, b + 200, b * np.int64(-300), b < 300, b != -1, a > -129
        return *scalars, a + b, a < b, a * x, b + (x > 0), np.where(x > 0, a, b), b.sum() + b

    assert check(lazy, mixed, integers(1, np.int8), integers(2, np.uint8), uniform(1500)) == 0


def test_an_image_never_leaves_the_device(lazy):
    def equalized(image, table):
        image = table[image]
        image[1:, :, 0] += image[:-1, :, 1]
        image[image > 250] = 0
        gray = (image.sum(axis=2) / 3).astype(np.uint8)
        return np.roll(gray, 1, 0) // 2 + gray.T[::-1].clip(9, 99), image[[3, 1, 3]]

    image = integers(1, np.uint8, 1200).reshape(20, 20, 3)
    assert check(lazy, equalized, image, integers(2, np.uint8, 256)) == 0


def test_the_one_quotient_that_overflows_warns(any_device):
    least = any_device.array(np.full(3, -128, np.int8))
    with pytest.warns(RuntimeWarning, match="overflow encountered in floor_divide"):
        assert np.asarray(least // -1).tolist() == [-128] * 3


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.uint64])
def test_sorting_counting_and_scattering(lazy, dtype):
    def program(a, index):
        totals = np.zeros_like(a, shape=256)
        np.add.at(totals, index, a)
        ordered, counts = np.sort(a), np.bincount(index)
        found = ordered.searchsorted(a), a.take(index, mode="wrap"), a[a > 9], a.nonzero()[0]
        found += a.repeat(index.astype(np.int8) & 3), a.repeat(index & 3)
        return totals, ordered, counts, *found, a.argsort(stable=True), *np.unique_counts(a)

    check(lazy, program, integers(1, dtype), integers(2, np.uint8))


def test_a_uint64_compares_with_a_negative_number(host):
    assert (host.array(np.arange(3, dtype=np.uint64)) != -1).all()
