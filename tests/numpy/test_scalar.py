"""The scalar as a Python number."""

import copy
import inspect
import math
import numbers
import operator
import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from oracle import LARGEST, assert_same, everything, exact, nearest, operands, raw

import double32_dtype as d32
from double32_dtype import double32

OPERATORS = {
    operator.add: np.add,
    operator.sub: np.subtract,
    operator.mul: np.multiply,
    operator.truediv: np.divide,
    operator.floordiv: np.floor_divide,
    operator.mod: np.remainder,
    operator.pow: np.power,
    divmod: np.divmod,
}


@pytest.mark.parametrize("operation", OPERATORS)
def test_operators_give_the_ufuncs_bits(operation):
    with np.errstate(all="ignore"):
        for x, y in zip(everything(1, 300), everything(2, 300), strict=True):
            for other in (y, 0.1, 3, True, 2**70 + 1, np.float32(2), np.int64(-3), np.array([y])):
                assert_same(operation(x, other), OPERATORS[operation](x, other))
                assert_same(operation(other, x), OPERATORS[operation](other, x))


def test_unary_operators():
    x = everything(3, 200)
    for operation in (operator.neg, operator.pos, abs):
        assert_same(np.array(list(map(operation, x))), operation(x))
    assert list(map(bool, x)) == x.astype(bool).tolist()


def test_other_operands():
    x = double32(0.5)
    assert type(x + np.float64(1)) is type(np.float64(1) + x) is np.float64
    assert x * 2j == complex(x) * 2j == 1j
    assert x + Fraction(1, 2) == Fraction(1, 2) + x == 1
    for other in (None, "1", object()):
        with pytest.raises(TypeError):
            x + other
    with pytest.raises(TypeError):
        pow(x, 2, 3)
    with pytest.raises(TypeError):
        [1][x]


def test_exact_views():
    for x in [
        *operands(4, 2000),
        *operands(5, 500, 20, 50),
        raw(0),
        raw(-0.0),
        raw(-1),
        nearest(LARGEST),
    ]:
        value = exact(x)
        assert x.as_integer_ratio() == value.as_integer_ratio()
        assert hash(x) == hash(value)
        assert x.is_integer() == (value.denominator == 1)
        assert int(x) == int(value)
        assert float(x) == float(value)
    assert int(raw(2.0**100, 1)) == 1267650600228229401496703205377


@pytest.mark.parametrize(
    "function", [int, round, math.floor, math.ceil, math.trunc, double32.as_integer_ratio]
)
def test_infinity_and_nan_have_no_integer(function):
    with pytest.raises(OverflowError):
        function(raw(np.inf))
    with pytest.raises(ValueError, match="NaN"):
        function(raw(np.nan))


def test_hash_agrees_with_int_and_float():
    assert {3: "int", 0.5: "float", -math.inf: "inf"} == {
        double32(3): "int",
        double32(0.5): "float",
        raw(-np.inf): "inf",
    }
    assert hash(raw(1, -0.0)) == hash(1)
    assert len({raw(np.nan), raw(np.nan)}) == 2
    assert not raw(np.inf).is_integer()


def test_round_to_digits():
    for x in operands(6, 300, -20, 40):
        for digits in (-3, 0, 2, 9, 10**9):
            assert round(x, digits) == nearest(round(exact(x), min(digits, 200)))
    assert_same(round(double32(-0.001), 1), raw(-0.0))
    assert round(raw(np.inf), 1) == np.inf


def test_it_is_a_numpy_float():
    x = double32(1.5)
    assert isinstance(x, np.floating)
    assert isinstance(x, numbers.Real)
    assert (x.dtype, x.shape, x.real, x.imag, x.conjugate()) == (double32, (), x, 0, x)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickle_and_copy_keep_both_words(protocol):
    for x in (raw(1, 2.0**-100), raw(-0.0), -raw(np.nan)):
        for clone in (pickle.loads(pickle.dumps(x, protocol)), copy.copy(x), copy.deepcopy(x)):
            assert type(clone) is double32
            assert clone.tobytes() == x.tobytes()


def test_subclasses():
    class Metres(double32):
        pass

    length = Metres("0.1")
    assert type(length) is Metres
    assert length + length == double32("0.2")
    assert_same(np.array([length]), double32(["0.1"]))


def test_any_words_are_survived():
    for x in np.frombuffer(np.random.default_rng(7).bytes(8 * 2000), double32):
        text = str(x)
        assert format(x, "") == text
        assert isinstance(hash(x), int)
        if text.lstrip("-") not in ("nan", "inf"):
            assert exact(double32(text)) == exact(x) == Fraction(*x.as_integer_ratio())


@pytest.mark.parametrize("operation", OPERATORS)
def test_a_fraction_is_rounded_to_a_pair(operation):
    x, fraction = raw(1, 2.0**-100), Fraction(2**90 + 1, 2**90)
    assert_same(operation(x, fraction), operation(x, nearest(fraction)))
    if operation is not operator.pow:  # there Fraction has the first turn, and takes it
        assert_same(operation(fraction, x), operation(nearest(fraction), x))


def test_mpmath_sees_both_words():
    with mpmath.workprec(200):
        assert raw(1, 2.0**-100) - mpmath.mpf(1) == mpmath.mpf(2) ** -100
        assert all(v - d32.reference(v) == 0 for v in operands(1, 300, -9, 9))


@pytest.mark.parametrize("operation", [*OPERATORS, operator.lt, operator.eq])
@pytest.mark.parametrize(("base", "names"), [(object, {}), (float, {"__array_ufunc__": None})])
def test_a_foreign_operand_is_handed_the_scalar(operation, base, names):
    name = {"lt": "gt", "eq": "eq"}.get(operation.__name__, "r" + operation.__name__)
    foreign = type("Foreign", (base,), {f"__{name}__": lambda _, other: [other], **names})()
    x = raw(1, 2.0**-100)
    assert operation(x, foreign)[0] is x


def test_signature():
    assert list(inspect.signature(double32).parameters) == ["value", "lo"]
