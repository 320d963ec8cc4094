"""Values that decay toward zero have a route of their own, which a tiny first vector chooses."""

import ctypes
import platform
import sys

import numpy as np
import pytest
from oracle import everything, operands, raw, with_exceptions
from pinned import full_width

import double32_dtype as d32
from double32_dtype import double32

LANES = 32  # of the widest path
COUNT = 40_003
TINY = double32(2.0**-140)


def times_itself(x):
    return x * x


UNARY = [np.square, times_itself, np.sqrt]
BINARY = [np.multiply, np.divide]
# Results on either side of each limit: zero, FLT_MIN, the guards', and the scaled words' largest.
EXPONENTS = [(-149, -100), (-126, 0), (-90, -70), (-55, -40), (-3, 3), (25, 100)]


def ordinary_first(function, *arrays):
    """The plain route: each buffer of a strided call begins with a vector of ones."""
    count, width = len(arrays[0]), 256 - LANES
    padded = [np.ones((-(-count // width), 256, 2), double32) for _ in arrays]
    for rows, x in zip(padded, arrays, strict=True):
        rows[:, LANES:, 0].flat[:count] = x
    result, seen = with_exceptions(function, *(rows.ravel()[::2] for rows in padded))
    return result.reshape(-1, 256)[:, LANES:].ravel()[:count], seen


def assert_as_plain(function, *arrays):
    (got, seen), (want, expected) = (
        with_exceptions(function, *arrays),
        ordinary_first(function, *arrays),
    )
    assert got.tobytes() == want.tobytes()
    assert seen == expected


def samples(seed, exponents):
    """With crowded and sparse low words, and with full ones."""
    scales = np.random.default_rng(seed).integers(*exponents, COUNT, endpoint=True)
    with np.errstate(under="ignore"):
        full = np.ldexp(full_width(f"decay {seed}", COUNT, 0, 0), scales)
    return np.concatenate([operands(seed, COUNT, *exponents), full, everything(seed, 999)])


@pytest.mark.parametrize("function", UNARY)
@pytest.mark.parametrize("exponents", EXPONENTS, ids=str)
def test_one_operand(function, exponents):
    x = samples(1, exponents)
    x[::256] = TINY
    for view in (x, abs(x), x.repeat(2)[::2]):
        assert_as_plain(function, view)


@pytest.mark.parametrize("function", BINARY)
@pytest.mark.parametrize("of_x", EXPONENTS, ids=str)
def test_two_operands(function, of_x):
    x = samples(1, of_x)
    x[::256] = TINY
    for of_y in EXPONENTS:
        y = samples(2, of_y)
        y[::256] = 1
        assert_as_plain(function, x, y)
    for y in (full_width("y", 1), raw([2.0])):
        assert_as_plain(function, x, np.broadcast_to(y, x.shape))


@pytest.mark.parametrize("function", BINARY)
def test_in_place(function):
    x, y = samples(1, (-126, 0)), samples(2, (-3, 3))
    want, _ = ordinary_first(function, x, y)
    with np.errstate(all="ignore"):
        assert function(x, y, out=x).tobytes() == want.tobytes()


@pytest.mark.parametrize("function", BINARY)
def test_each_lane_signals_its_own_underflow(function):
    """Few digits make exact results and ties, which the least of low words may break."""
    rng = np.random.default_rng(0)
    xs = raw(rng.integers(1, 9, 600) * 2.0 ** rng.integers(-149, -124, 600))
    ys = raw(2.0 ** rng.integers(-2, 3, 600), rng.choice([0, 0, 2.0**-40, -(2.0**-148)], 600))
    for x, y in zip(xs, ys, strict=True):
        vectors = np.full(LANES, TINY), np.ones(LANES, double32)
        vectors[0][1], vectors[1][1] = x, y
        got, seen = with_exceptions(function, *vectors)
        want, expected = with_exceptions(function, x, y)
        assert got[1].tobytes() == want.tobytes()
        assert seen == expected


def meets_a_subnormal(function, *arrays):
    """By the denormal-operand flag of MXCSR, which is the last word of a fenv_t."""
    libm, environment, flag = ctypes.CDLL("libm.so.6"), (ctypes.c_uint32 * 8)(), 2
    libm.fegetenv(environment)
    environment[7] &= ~flag
    libm.fesetenv(environment)
    with np.errstate(under="ignore"):
        function(*arrays)
    libm.fegetenv(environment)
    return bool(environment[7] & flag)


@pytest.mark.skipif(
    (sys.platform, platform.machine(), platform.libc_ver()[0]) != ("linux", "x86_64", "glibc")
    or d32.simd_level() == "scalar",
    reason="reads a flag of x86's vector units through glibc",
)
@pytest.mark.parametrize("function", UNARY + BINARY)
def test_no_step_meets_a_subnormal(function):
    rng = np.random.default_rng(0)
    with np.errstate(under="ignore"):
        x = np.exp(-rng.uniform(0, 110, 4096)).astype(double32)
    x[0] = TINY
    arrays = (x, full_width("y", len(x)))[: 1 + (function in BINARY)]
    assert not meets_a_subnormal(function, *arrays)
    x[:LANES] = 1
    assert meets_a_subnormal(function, *(array[:1024] for array in arrays))
