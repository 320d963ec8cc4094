"""Zeros, infinities, NaN and floating-point exceptions, against float32 on the full table."""

import itertools
import operator

import numpy as np
import pytest
from oracle import SPECIAL_WORDS, assert_canonical, assert_same, raw, with_exceptions, words

import double32_dtype as d32
from double32_dtype import double32, fast

TWINS = {fast.add: np.add, fast.subtract: np.subtract, fast.multiply: np.multiply}
ARITHMETIC = [np.add, np.subtract, np.multiply, np.divide, np.reciprocal, np.square, np.sqrt]
PREDICATES = [np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal]
PREDICATES += [np.isnan, np.isinf, np.isfinite, np.signbit]


def same_word(got, want):
    return got.tobytes() == want.tobytes() or (np.isnan(got) and np.isnan(want))


@pytest.mark.parametrize("length", [1, 37])
@pytest.mark.parametrize("ufunc", [*ARITHMETIC, *TWINS])
def test_values_and_exceptions_are_those_of_float32(ufunc, length):
    for arguments in itertools.product(SPECIAL_WORDS, repeat=ufunc.nin):
        want, expected = with_exceptions(TWINS.get(ufunc, ufunc), *arguments)
        got, seen = with_exceptions(ufunc, *(np.full(length, raw(a)) for a in arguments))
        assert_canonical(got)
        assert same_word(words(got)[0][-1], want), arguments
        assert seen == expected, arguments


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_scalar_operators_too(operation):
    for a, b in itertools.product(SPECIAL_WORDS, repeat=2):
        want, expected = with_exceptions(operation, a, b)
        for x, y in [(raw(a), raw(b)), (float(a), raw(b)), (raw(a), float(b))]:
            got, seen = with_exceptions(operation, x, y)
            assert same_word(got.hi, want), (a, b)
            assert seen == expected, (a, b)


@pytest.mark.parametrize("ufunc", [*PREDICATES, np.negative, np.positive, np.absolute])
def test_predicates_and_signs_are_quiet_and_those_of_float32(ufunc):
    arguments = np.meshgrid(*[SPECIAL_WORDS] * ufunc.nin)
    got, seen = with_exceptions(ufunc, *map(raw, arguments))
    want = ufunc(*arguments)
    assert got.tobytes() == (want if want.dtype == bool else raw(want)).tobytes()
    assert not seen


def test_fma_follows_ieee():
    for a, b, c in itertools.product(SPECIAL_WORDS[:10], repeat=3):
        want, expected = with_exceptions(lambda a, b, c: a * b + c, a, b, c)
        got, seen = with_exceptions(d32.fma, raw(a), raw(b), raw(c))
        assert same_word(got.hi, want), (a, b, c)
        assert seen == expected or np.isnan(c), (a, b, c)
    assert with_exceptions(d32.fma, 2.0**100, 2.0**100, -np.inf) == (-np.inf, set())
    assert with_exceptions(d32.fma, 2.0**100, 2.0**100, 1) == (np.inf, {"overflow"})
    assert with_exceptions(d32.fma, 2.0**64, 2.0**64, -(2.0**127)) == (2.0**127, set())


def test_a_low_word_that_underflows_is_quiet():
    x = np.full(40, raw(1, 2.0**-140))
    with np.errstate(all="raise"):
        assert_same(x * 2.0**-20, raw(np.full(40, 2.0**-20)))
        assert_same(x / 2.0**20, raw(np.full(40, 2.0**-20)))


def test_a_sum_can_overflow_by_its_low_words_alone():
    largest = np.finfo(double32).max
    assert with_exceptions(np.add, largest, 2.0**90) == (np.inf, {"overflow"})


@pytest.mark.parametrize("position", [0, 8191, 8192, 19_999])
def test_an_exception_survives_later_chunks(position):
    divisors = np.ones(20_000, np.float32)
    divisors[position] = 0
    assert with_exceptions(np.divide, raw(1), divisors)[1] == {"divide by zero"}


def test_errstate_raises_and_warns():
    with np.errstate(all="raise"), pytest.raises(FloatingPointError, match="overflow"):
        raw([1e30]) * raw([1e30])
    with pytest.warns(RuntimeWarning, match="invalid value encountered in sqrt"):
        np.sqrt(raw(-1))
    with pytest.warns(RuntimeWarning, match="divide by zero encountered in scalar divide"):
        raw(1) / 0
