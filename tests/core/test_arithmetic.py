"""The bounds of the bare kernels in their windows, and of the guarded operations everywhere."""

import math
import re
from fractions import Fraction
from operator import add, mul, sub, truediv

import numpy as np
import pytest
from oracle import (
    FLT_MAX,
    LARGEST,
    QUANTUM,
    U,
    assert_canonical,
    assert_same,
    assert_within,
    close_to,
    everything,
    exact,
    nearest,
    negated,
    operands,
    raw,
    relative,
    ulp48,
    ulps,
    words,
)
from programs import ROOT

import double32_dtype as d32
from double32_dtype import double32, fast, kernels
from double32_dtype._operations import OPERATIONS

COUNT = 2500
SUM_BOUND = relative(3 * U**2 / (1 - 4 * U))

# Exponent ranges of the two operands.
MIDDLE = (-20, 20, -20, 20)
WHOLE = (-149, 127, -149, 127)
SUM_RANGES = [MIDDLE, WHOLE, (126, 127, 100, 127), (-149, -95, -149, -95)]
PRODUCT_RANGES = [MIDDLE, WHOLE, (63, 64, 62, 64), (-76, -45, -76, -45), (-149, -120, 0, 60)]
QUOTIENT_RANGES = [
    MIDDLE,
    WHOLE,
    (126, 127, -2, 0),
    (-60, -20, 60, 90),
    (-149, -80, -149, 0),
    (0, 127, 120, 127),
]


@pytest.fixture(autouse=True)
def quiet_overflow():
    with np.errstate(over="ignore"):
        yield


def two_operands(ranges):
    return operands(1, COUNT, *ranges[:2]), operands(2, COUNT, *ranges[2:])


def check(function, operation, bound, *arguments):
    truths = list(map(operation, *map(exact, arguments)))
    assert_within(function(*arguments), truths, bound, *arguments)


def root(v):
    return Fraction(math.isqrt(int(v * 2**800)), 2**400)


def inverse(v):
    return 1 / v


def sums_to_try(ranges):
    x, y = two_operands(ranges)
    return np.tile(x, 3), np.concatenate([y, close_to(3, x), negated(close_to(4, x))])


def of_both_operands(x, y):
    sizes = [abs(a) + abs(b) for a, b in zip(exact(x), exact(y), strict=True)]
    return lambda _, i: 3 * U**2 * (1 + 4 * U) * sizes[i]


@pytest.mark.parametrize("ranges", SUM_RANGES)
def test_sums(ranges):
    x, y = sums_to_try(ranges)
    check(np.add, add, SUM_BOUND, x, y)
    check(np.subtract, sub, SUM_BOUND, x, y)
    check(fast.add, add, of_both_operands(x, y), x, y)
    check(fast.subtract, sub, of_both_operands(x, y), x, y)


@pytest.mark.parametrize("ranges", PRODUCT_RANGES)
def test_products(ranges):
    x, y = two_operands(ranges)
    check(np.multiply, mul, relative(4 * U**2), x, y)
    check(fast.multiply, mul, relative(5 * U**2), x, y)
    assert_same(np.square(x), x * x)


@pytest.mark.parametrize("ranges", QUOTIENT_RANGES)
def test_quotients(ranges):
    x, y = two_operands(ranges)
    check(np.divide, truediv, ulps("0.26"), x, y)
    check(np.reciprocal, inverse, ulps("0.26"), y)


@pytest.mark.parametrize("exponents", [(-149, 127), (-149, -80), (0, 1), (126, 127)])
def test_square_roots(exponents):
    check(np.sqrt, root, ulps("0.26"), operands(1, COUNT, *exponents, signed=False))


def next_to_ties(seed):
    """Values within a few ulp48 of half way between two high words."""
    hi = words(operands(seed, COUNT, -10, 10, signed=False))[0]
    nudges = np.random.default_rng(seed).integers(-300, 300, COUNT).tolist()
    ties = exact(raw(hi, np.spacing(hi) / 2))
    return [tie * (1 + Fraction(n, 2**54)) for tie, n in zip(ties, nudges, strict=True)]


def test_quotients_and_roots_next_to_a_tie_between_high_words():
    targets, y = next_to_ties(1), operands(2, COUNT, -10, 10)
    x = np.array([nearest(q * v) for q, v in zip(targets, exact(y), strict=True)])
    squares = np.array([nearest(q * q) for q in targets])
    for divide, sqrt in [(np.divide, np.sqrt), (kernels.div_dd_nearest, kernels.sqrt_dd_nearest)]:
        check(divide, truediv, ulps("0.2501"), x, y)
        check(sqrt, root, ulps("0.2501"), squares)
    assert_same(1 / raw(1 - 2.0**-24), raw(1 + 2.0**-23, 2.0**-48 - 2.0**-24))


@pytest.mark.parametrize(
    ("function", "ranges"),
    [(kernels.fma_dd, MIDDLE)] + [(d32.fma, ranges) for ranges in PRODUCT_RANGES],
)
def test_fma(function, ranges):
    x, y = two_operands(ranges)
    product = x * y
    product = np.where(np.isfinite(product), product, raw(FLT_MAX))
    for z in (operands(3, COUNT, *ranges[:2]), negated(close_to(4, product)), negated(product)):
        highs = zip(*(exact(raw(words(v)[0])) for v in (x, y, z)), strict=True)
        bounds = [2 * U**2 * (1 + 80 * U) * max(abs(a * b), abs(c)) for a, b, c in highs]
        check(function, lambda a, b, c: a * b + c, lambda _, i, b=bounds: b[i], x, y, z)


def test_bare_sums():
    x, y = sums_to_try((-149, 125, -149, 125))
    check(kernels.add_dd, add, SUM_BOUND, x, y)
    check(kernels.sub_dd, sub, SUM_BOUND, x, y)
    check(kernels.add_dd_fast, add, of_both_operands(x, y), x, y)
    check(kernels.sub_dd_fast, sub, of_both_operands(x, y), x, y)


@pytest.mark.parametrize(
    ("kernel", "operation", "bound"),
    [
        (kernels.mul_dd, mul, relative(4 * U**2)),
        (kernels.mul_dd_fast, mul, relative(5 * U**2)),
        (kernels.div_dd, truediv, ulps("7.95")),
        (kernels.div_dd_refined, truediv, ulps("3.96")),
        (kernels.div_dd_nearest, truediv, ulps("0.2501")),
        (kernels.inv_dd, inverse, ulps("3.96")),
        (kernels.sqrt_dd, root, ulps("1.72")),
        (kernels.sqrt_dd_nearest, root, ulps("0.2501")),
    ],
)
def test_bare_products_quotients_and_roots(kernel, operation, bound):
    arguments = [operands(i, COUNT, -35, 35, operation is not root) for i in range(kernel.nin)]
    check(kernel, operation, bound, *arguments)


STATED = re.findall(
    r"^\| `(\w+)` \|.*\| ([\d.]+) (u²|ulp48) \| `(.*)` \|$",
    (ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8").partition("end of arithmetic")[0],
    re.M,
)


@pytest.mark.parametrize(
    ("name", "worst", "unit", "witness"), STATED, ids=[row[0] for row in STATED]
)
def test_each_witness_has_its_stated_error(name, worst, unit, witness):
    arguments = [raw(*pair) for pair in re.findall(r"\((\S+), (\S+)\)", witness)]
    values = list(map(exact, arguments))
    formulas = {"add": add, "mul": mul, "div": truediv, "rec": inverse, "inv": inverse, "sqr": root}
    formulas["fma"] = lambda x, y, z: x * y + z
    truth = formulas[name.removeprefix("fast_")[:3]](*values)
    highs = [Fraction(float(x.hi)) for x in arguments]
    scales = {
        "fast_add": sum(map(abs, values)),
        "fma": max(abs(math.prod(highs[:2])), abs(highs[-1])),
    }
    scale = ulp48(truth) if unit == "ulp48" else U**2 * scales.get(name, abs(truth))
    (ufunc,) = [u for u in OPERATIONS if u.__name__ == name]
    error = (abs(exact(ufunc(*arguments)) - truth) - QUANTUM) / scale
    assert Fraction(worst) - Fraction("0.0011") < error <= Fraction(worst)


def test_the_sum_bound_is_nearly_reached():
    x, y = raw(1, "0x1.fffffep-25"), raw("-0x1.fffffep-2", "-0x1.fffffcp-50")
    truth = exact(x) + exact(y)
    assert Fraction("2.99999") < abs(exact(x + y) - truth) / truth / U**2 < 3


def test_a_cancelled_sum_is_renormalized():
    assert_same(raw(1, 2.0**-30) + raw(-1, 2.0**-60), raw(2.0**-30, 2.0**-60))


def test_only_the_fast_sum_loses_digits_to_cancellation():
    x, y = raw(1, 2.0**-30), raw(-1, 2.0**-60)
    assert_same(fast.add(x, y), raw(2.0**-30))


@pytest.mark.parametrize(
    ("x", "y"),
    [(raw(FLT_MAX, -(2.0**102)), raw(2.0**103)), (raw(-1.5 * 2.0**104), raw(FLT_MAX))],
)
def test_finite_sums_whose_steps_overflow(x, y):
    assert np.isnan(kernels.add_dd(x, y))
    with np.errstate(all="raise"):
        for result in (x + y, y + x, x - -y, fast.add(x, y), fast.subtract(x, -y)):
            assert exact(result) == exact(x) + exact(y)


@pytest.mark.parametrize("multiply", [np.multiply, fast.multiply])
def test_products_commute_and_are_odd(multiply):
    x = np.tile(operands(1, 50_000, -75, 64), 2)
    y = np.concatenate([operands(2, 50_000, -75, 64), close_to(3, x[:50_000])])
    hi, lo = words(x)
    for other in (y, raw(hi, np.where(hi - lo == hi, -lo, lo))):
        assert_same(multiply(x, other), multiply(other, x))
        assert_same(multiply(negated(x), other), negated(multiply(x, other)))


def test_a_product_lies_between_the_bare_kernels_two_orders():
    x, y = operands(1, 50_000, -20, 20), operands(2, 50_000, -20, 20)
    forward, backward, product = kernels.mul_dd(x, y), kernels.mul_dd(y, x), x * y
    assert (forward != backward).mean() > 0.1
    assert ((forward <= product) | (backward <= product)).all()
    assert ((forward >= product) | (backward >= product)).all()


def test_a_third_times_a_29th():
    x, y = raw("0x1.555556p-2", "-0x1.555556p-27"), raw("0x1.1a7b96p-5", "0x1.1a7b96p-33")
    assert x * y == y * x
    assert_within(x * y, [exact(x) * exact(y)], relative(4 * U**2))
    assert_same(double32(1) / 3, x)


def test_one_is_neutral():
    x = np.concatenate([everything(1, 20_000), [raw(3, 2.0**-149), nearest(LARGEST)]])
    assert_same(x / 1, x)
    assert_same(x * 1, x)
    assert_same(x - 0, x)


def test_quotient_whose_leading_term_overflows():
    x, y = raw(2.0**127), raw(0.5, 2.0**-25)
    with np.errstate(all="raise"):
        assert_same(x / y, raw(FLT_MAX, 2.0**80))


def test_quotient_of_a_tiny_numerator():
    x, y = raw(2.0165723e-36, 8.0e-44), raw(4.0026174e-18, 1e-25)
    assert_within(x / y, [exact(x) / exact(y)], ulps("0.26"))


def test_reciprocal_of_a_tiny_number():
    assert exact(np.reciprocal(raw(2.0**-127))) == 2**127
    assert exact(raw(2.0**-149) / raw(2.0**-148)) == Fraction(1, 2)


def test_even_integer_quotients_and_square_roots_are_exact():
    rng = np.random.default_rng(1)
    size = rng.integers(1, 48, 300_000)
    divisor, quotient = rng.integers(1, 2**size), rng.integers(1, 2 ** (48 - size))
    assert_same(double32(divisor * quotient) / double32(divisor), double32(quotient))
    assert_same(double32(16777241) / 41, raw(409201))
    roots = rng.integers(0, 2**24, 300_000)
    assert_same(np.sqrt(double32(roots**2)), double32(roots))


def test_products_in_the_taper_keep_every_bit_that_fits():
    x, y = raw(2.0**-60, 2.0**-89), raw(2.0**-60)
    assert exact(x * y) == Fraction(1, 2**120) + QUANTUM


def test_a_low_word_breaks_a_tie_between_subnormals():
    assert exact(raw(2.0**-75, 2.0**-110) * raw(2.0**-75)) == QUANTUM
    assert exact(raw(1.5 * 2.0**-75, -(2.0**-110)) * raw(2.0**-74)) == QUANTUM


def test_fma_that_cancels_exactly_is_zero_though_its_high_words_do_not():
    x = raw(1 + 2.0**-23)
    assert_same(d32.fma(x, x, -(x * x)), raw(0.0))


@pytest.mark.parametrize("ufunc", [np.add, np.subtract, np.multiply, np.divide, np.sqrt, d32.fma])
def test_every_result_is_canonical(ufunc):
    with np.errstate(all="ignore"):
        assert_canonical(ufunc(*(everything(i, 200_000) for i in range(ufunc.nin))))
