"""The error-free transformations, and Dekker's split."""

from fractions import Fraction
from operator import add, mul, sub

import numpy as np
import pytest
from oracle import FLT_MAX, exact, operands, raw, round_to, words

from double32_dtype import kernels


def high_words(seed, count, least, most):
    return words(operands(seed, count, least, most))[0]


@pytest.mark.parametrize(
    ("kernel", "operation", "least", "most"),
    [
        (kernels.two_sum, add, -149, 126),
        (kernels.two_sum, add, -15, 15),
        (kernels.two_diff, sub, -149, 126),
        (kernels.two_diff, sub, -15, 15),
        (kernels.fast_two_sum, add, -15, 15),
        (kernels.two_prod, mul, -51, 62),
        (lambda a, b: kernels.two_prod_dekker(a, b, 4097), mul, -51, 62),
    ],
)
def test_step_is_exact_and_leads_with_the_rounded_result(kernel, operation, least, most):
    a, b = high_words(1, 3000, least, most), high_words(2, 3000, least, most)
    if kernel is kernels.fast_two_sum:
        a, b = np.where(abs(a) < abs(b), (b, a), (a, b))
    hi, lo = kernel(a, b)
    assert hi.dtype == lo.dtype == np.float32
    assert exact(raw(hi, lo)) == list(map(operation, exact(raw(a)), exact(raw(b))))
    assert np.array_equal(hi, operation(a, b))


@pytest.mark.parametrize(
    ("constant", "least_share", "most_share"),
    [(2049, 0.36, 0.44), (4097, 0, 0), (8193, 0, 0), (16385, 0.11, 0.17)],
)
def test_share_of_inexact_products_for_each_split_constant(constant, least_share, most_share):
    a, b = np.random.default_rng(3).uniform(1, 2, (2, 5000)).astype(np.float32)
    got = exact(raw(*kernels.two_prod_dekker(a, b, constant)))
    wrong = sum(v != x * y for v, x, y in zip(got, exact(raw(a)), exact(raw(b)), strict=True))
    assert least_share <= wrong / len(a) <= most_share


@pytest.mark.parametrize("s", [11, 12, 13, 14])
def test_split_gives_two_short_words(s):
    a = high_words(4, 2000, -100, 100)
    hi, lo = kernels.split(a, 2**s + 1)
    assert exact(raw(hi, lo)) == exact(raw(a))
    assert all(round_to(v, 24 - s) == v for v in exact(raw(hi)))
    assert all(round_to(v, s - 1) == v for v in exact(raw(lo)))


def test_4097_overflows_later_than_8193():
    a = np.float32(1.5 * 2.0**115)
    assert kernels.split(a, 4097) == (a, 0)
    assert np.isnan(kernels.split(a, 8193)[0])


def test_two_sum_can_overflow_on_the_way_to_a_finite_sum():
    hi, lo = kernels.two_sum(-1.5 * 2.0**104, FLT_MAX)
    assert np.isfinite(hi)
    assert np.isnan(lo)


def test_scale2_is_exact_while_in_range():
    x = operands(5, 500, 0, 0)
    x = raw(words(x)[0], np.where(abs(words(x)[1]) < 2.0**-30, 0, words(x)[1]))
    for n in (-90, -1, 0, 1, 127):
        assert exact(kernels.scale2(x, n)) == [v * Fraction(2) ** n for v in exact(x)]
    assert exact(kernels.scale2(raw(2.0**-149), 276)) == 2**127
    assert exact(kernels.scale2(raw(2.0**127), -276)) == Fraction(1, 2**149)
