"""A pair leaves as the 12-digit decimal that rounds to it, or else as the nearest float64."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction

import numpy as np
import pytest
from oracle import EDGE, everything, exact, exponent, nearest, operands, raw, with_exceptions
from programs import python

from double32_dtype import _core, double32
from double32_dtype._core import to_decimal

LAST_DIGITS = range(-56, 28)  # the powers of ten in a 12th digit, over the whole range


def right_answers(value):
    """There are two only where pairs are coarser than the decimals."""
    sides = [Context(12, rounding) for rounding in (ROUND_FLOOR, ROUND_CEILING)]
    decimals = {float(side.divide(value.numerator, value.denominator)) for side in sides}
    fitting = {v for v in decimals if abs(v) < EDGE and exact(nearest(v)) == value}
    return fitting or {float(value)}


def assert_right(pairs):
    for value, result in zip(exact(pairs), to_decimal(pairs).tolist(), strict=True):
        assert result in right_answers(value)


def decimals(seed, count):
    rng = np.random.default_rng(seed)
    digits = rng.integers(10**11, 10**12, count) * rng.choice([-1, 1], count)
    digits -= digits % 10 ** rng.choice([0, 0, 0, 5, 9, 11], count)
    powers = rng.choice(LAST_DIGITS, count)
    values = np.array([float(f"{n}e{k}") for n, k in zip(digits, powers, strict=True)])
    return values[abs(values) < 3.4e38]


def test_decimals_come_back():
    values = decimals(1, 20_000)
    values = values[abs(values) > 1e-32]
    assert (values.astype(double32).astype(float) != values).mean() > 0.5
    assert to_decimal(values.astype(double32)).tobytes() == values.tobytes()


def test_against_the_oracle():
    values = decimals(2, 1500)
    on_decimals = values.astype(double32)
    beside_them = (values * (1 + np.resize([2, -2, 4, 8, -8, 16], len(values)) * 2.0**-53)).astype(
        double32
    )
    below_float64 = raw(np.float32([1, 1, 1000, -0.5]), [2.0**-60, -(2.0**-54), 2.0**-50, 2.0**-55])
    assert_right(np.concatenate([on_decimals, beside_them, operands(3, 1500), below_float64]))


def test_the_ends_of_decades_and_binades():
    texts = [
        f"{n}e{k}" for k in range(-45, 38) for n in ("1", "1.00000000001", "9.99999999999", "2")
    ]
    powers_of_two = [f"{2.0**n:.11e}" for n in range(-149, 128)]
    assert_right(np.array([float(text) for text in texts + powers_of_two]).astype(double32))
    assert_right(np.array([np.finfo(double32).max, np.finfo(double32).smallest_subnormal]))


def convergents(ratio):
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    numerator, denominator = ratio.as_integer_ratio()
    while denominator:
        term, numerator, denominator = (
            numerator // denominator,
            denominator,
            numerator % denominator,
        )
        p, q, earlier_p, earlier_q = term * p + earlier_p, term * q + earlier_q, p, q
        yield p, q


def decimals_near_ties():
    """At a tie, n * unit is an odd number of half ulps. By Legendre's theorem, every n that comes
    within 2^-41 of that is an odd multiple of a convergent's denominator."""
    for unit in (Fraction(10) ** k for k in LAST_DIGITS):
        for e in range(exponent(10**11 * unit), exponent(10**12 * unit) + 1):
            binade = Fraction(2) ** e
            least, limit = max(10**11, binade / unit), min(10**12, 2 * binade / unit)
            for p, q in convergents(unit / binade * 2**53):
                multiple = math.ceil(Fraction(least) / q) | 1
                value = multiple * q * unit
                if p % 2 and multiple * q < limit and value < EDGE:
                    yield value, abs(multiple * p * binade / 2**53 - value) / value


def test_the_decimals_that_are_closest_to_a_tie_of_float64():
    cases = [(value, distance) for value, distance in decimals_near_ties() if distance < 2.0**-85]
    distances = sorted(distance for _, distance in cases)
    assert distances[0] == 0
    assert 2.0**-104 < next(filter(None, distances)) < 2.0**-96
    assert_right(np.array([float(value) for value, _ in cases]).astype(double32))


def test_special_values_pass_without_exceptions():
    values = np.array([0.0, -0.0, np.inf, -np.inf, np.nan] * 9)
    assert to_decimal(values.astype(double32)).tobytes() == values.tobytes()
    assert with_exceptions(to_decimal, everything(4, 5000))[1] == set()


def test_any_layout():
    pairs = decimals(5, 300).astype(double32)
    expected = np.array([to_decimal(pair) for pair in pairs])
    assert type(to_decimal(pairs[0])) is np.float64
    assert np.array_equal(to_decimal(pairs[::-3]), expected[::-3])
    assert np.array_equal(to_decimal(pairs, out=np.empty(2 * len(pairs))[::2]), expected)
    assert np.array_equal(to_decimal(pairs.astype(pairs.dtype.newbyteorder())), expected)
    assert np.array_equal(to_decimal(pairs, out=pairs.view(float)), expected)


@pytest.mark.parametrize("level", _core.simd_levels()[1:])
def test_every_path_gives_the_same_bits(level):
    near_ties = [float(value) for value, _ in decimals_near_ties()]
    pairs = np.concatenate(
        [double32(near_ties), double32(decimals(6, 20_000)), everything(7, 20_000)]
    )
    script = """if True:
        import sys, numpy as np, double32_dtype as d32
        pairs = np.frombuffer(sys.stdin.buffer.read(), d32.double32)
        sys.stdout.buffer.write(d32._core.to_decimal(pairs).tobytes())"""
    run = python(script, environment={"DOUBLE32_SIMD": level}, input=pairs.tobytes(), text=False)
    assert run.stdout == to_decimal(pairs).tobytes()
