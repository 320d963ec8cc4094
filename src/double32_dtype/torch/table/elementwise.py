"""Elementwise operations. Whatever can underflow is checked."""

import functools
import math
from typing import TypeGuard

import numpy as np

from ..._core import erf, erfc, rsqrt
from ...device.array import Array
from ...device.functions.primitives import select
from ...device.kernel.launch import PAIR
from ..limits import LEAST, checked, checked_call, checked_number, checked_size, heeds_underflow
from .rows import Kind, Operand, array, call, has_floats, real, row

LEAST_LOG = -746  # below this, exp is zero in float64 too
MOST_ERFC = 27.25  # and above this, erfc is
MOST_FACTORS = 16  # up to here, multiplying is cheaper than a power and about as accurate

# ATen's names, each with NumPy's after a colon if that differs.
FUNCTIONS = """
    acosh asinh atan atanh ceil copysign.Scalar copysign.Tensor cos cosh expm1 floor
    fmod.Scalar fmod.Tensor hypot log log10 log1p log2
    remainder.Scalar remainder.Scalar_Tensor remainder.Tensor round:rint sin sinh sqrt tan
    tanh trunc
"""
TESTS = "isinf isnan signbit"
SELECTIONS = """
    abs fmax fmin maximum minimum neg:negative logical_and logical_not logical_or logical_xor
    bitwise_and.Scalar bitwise_and.Tensor bitwise_not bitwise_or.Scalar bitwise_or.Tensor
    bitwise_xor.Scalar bitwise_xor.Tensor
"""
COMPARISONS = """
    eq.Scalar:equal eq.Tensor:equal ne.Scalar:not_equal ne.Tensor:not_equal lt.Scalar:less
    lt.Tensor:less le.Scalar:less_equal le.Tensor:less_equal gt.Scalar:greater gt.Tensor:greater
    ge.Scalar:greater_equal ge.Tensor:greater_equal
"""


def ufuncs(words: str) -> dict[str, np.ufunc]:
    found = (word.partition(":") for word in words.split())
    return {name: getattr(np, ufunc or name.partition(".")[0]) for name, _, ufunc in found}


def on_reals(ufunc: np.ufunc, *operands: Operand) -> Array:
    return call(ufunc, *map(real, operands))


def promoted(ufunc: np.ufunc, *operands: Operand) -> Array:
    return on_reals(ufunc, *operands) if has_floats(*operands) else call(ufunc, *operands)


def angle_from(ufunc: np.ufunc, x: Operand) -> Array:
    """In float64 a side over its hypotenuse is at most 1. In pairs it can be a little more."""
    ratio = real(x)
    return call(ufunc, select(abs(ratio) < 1 + 2.0**-45, ratio.clip(-1, 1), ratio))


def like_a_product(ufunc: np.ufunc, *operands: Operand) -> Array:
    return checked_call(ufunc, *map(real, operands))


def is_guard(x: Operand) -> TypeGuard[float]:
    return isinstance(x, float) and 0 < abs(x) < LEAST


def with_guard(ufunc: np.ufunc, x: Operand, y: Operand) -> Array:
    """A tiny number, as in `x + 1e-300`, leaves the range only where it decides the result."""
    if is_guard(x) or is_guard(y):
        return checked(
            on_reals(ufunc, *(float(PAIR.type(z)) if is_guard(z) else z for z in (x, y)))
        )
    return promoted(ufunc, x, y)


def compared(ufunc: np.ufunc, x: Operand, y: Operand) -> Array:
    """A value in range compares alike with all tiny numbers of one sign."""
    if not is_guard(y):
        return promoted(ufunc, x, y)
    stand_in = math.copysign(LEAST / 2, y) if heeds_underflow.get() else float(PAIR.type(y))
    return on_reals(ufunc, checked_size(real(x)), stand_in)


for name, ufunc in ufuncs(FUNCTIONS).items():
    row(name)(functools.partial(on_reals, ufunc))
for name, ufunc in ufuncs(TESTS).items():
    row(name, Kind.SELECTION)(functools.partial(on_reals, ufunc))
for name, ufunc in ufuncs(SELECTIONS).items():
    row(name, Kind.SELECTION, takes_integers=True)(functools.partial(promoted, ufunc))
for name, ufunc in ufuncs(COMPARISONS).items():
    comparison = functools.partial(compared, ufunc)
    row(name, Kind.SELECTION, takes_integers=True, takes_guards=True)(comparison)
row("acos")(functools.partial(angle_from, np.arccos))
row("asin")(functools.partial(angle_from, np.arcsin))
row("erf")(functools.partial(on_reals, erf))
row("rsqrt")(functools.partial(on_reals, rsqrt))
row("atan2")(functools.partial(like_a_product, np.arctan2))
row("reciprocal")(functools.partial(like_a_product, np.reciprocal))


@row("mul.Tensor mul.Scalar", takes_integers=True)
def multiply(x: Operand, y: Operand) -> Array:
    return like_a_product(np.multiply, x, y) if has_floats(x, y) else call(np.multiply, x, y)


def scaled(x: Operand, factor: float) -> Operand:
    if factor == 1:
        return x
    return multiply(array(checked_number(x) if isinstance(x, float) else x), factor)


@row("add.Tensor add.Scalar", takes_integers=True, takes_guards=True)
def add(x: Operand, y: Operand, alpha: float = 1) -> Array:
    return with_guard(np.add, x, scaled(y, alpha))


@row("sub.Tensor sub.Scalar", takes_integers=True, takes_guards=True)
def subtract(x: Operand, y: Operand, alpha: float = 1) -> Array:
    return with_guard(np.subtract, x, scaled(y, alpha))


@row("fma", library="prims")
def multiply_and_add(x: Operand, y: Operand, z: Operand) -> Array:
    """Dynamo writes `addcmul_` so, as optimizers call it."""
    return add(multiply(x, y), z)


@row("div.Tensor div.Scalar div.Tensor_mode div.Scalar_mode")
def divide(x: Operand, y: Operand, *, rounding_mode: str | None = None) -> Array:
    if rounding_mode == "floor":
        return on_reals(np.floor_divide, x, y)
    if rounding_mode == "trunc":
        return call(np.trunc, on_reals(np.divide, x, y))
    return like_a_product(np.divide, x, y)


def unless_far_tail(logarithm: Array) -> Array:
    """As a cause of underflow. A mask of -1e9 before a softmax is no reason to leave the device."""
    return select(logarithm < LEAST_LOG, 0, logarithm)


@row("exp")
def exp(x: Array) -> Array:
    return checked_call(np.exp, real(x), reach=-LEAST_LOG)


@row("erfc")
def erf_complement(x: Array) -> Array:
    return checked_call(erfc, real(x), reach=MOST_ERFC)


@row("exp2")
def exp2(x: Array) -> Array:
    return like_a_product(np.exp2, x)


def log_of_sum(ufunc: np.ufunc, x: Array, y: Array) -> Array:
    """Beside a zero, the result is the other's tail."""
    return checked(on_reals(ufunc, x, y), on_reals(np.minimum, x, y))


row("logaddexp")(functools.partial(log_of_sum, np.logaddexp))
row("logaddexp2")(functools.partial(log_of_sum, np.logaddexp2))


@row("sigmoid")
def sigmoid(x: Array) -> Array:
    tail = call(np.exp, -abs(x := real(x)))
    return checked(select(x < 0, tail, 1) / (1 + tail), unless_far_tail(x))


@row("pow.Tensor_Tensor pow.Tensor_Scalar pow.Scalar")
def power(x: Operand, exponent: Operand) -> Array:
    if isinstance(exponent, Array) or not math.isfinite(exponent):
        return like_a_product(np.power, x, exponent)
    if abs(exponent) == 0.5:
        return on_reals(np.sqrt if exponent > 0 else rsqrt, x)
    if exponent != int(exponent) or not 0 < abs(exponent) <= MOST_FACTORS:
        return like_a_product(np.power, x, exponent)
    result = base = real(x) if exponent > 0 else like_a_product(np.reciprocal, x)
    for bit in f"{abs(int(exponent)):b}"[1:]:
        result = multiply(result, result)
        result = multiply(result, base) if bit == "1" else result
    return result


@row("sign", Kind.SELECTION)
def sign(x: Array) -> Array:
    """Zero for NaN."""
    return select(x > 0, real(1), select(x < 0, real(-1), 0))


@row("clamp clamp.Tensor", Kind.SELECTION, takes_integers=True, takes_guards=True)
def clamp(x: Array, min: Operand | None = None, max: Operand | None = None) -> Array:
    x = x if min is None else with_guard(np.maximum, x, min)
    return x if max is None else with_guard(np.minimum, x, max)


@row("nan_to_num", Kind.SELECTION)
def nan_to_num(
    x: Array, nan: float | None = None, posinf: float | None = None, neginf: float | None = None
) -> Array:
    result = select(call(np.isnan, x), nan or 0, x)
    for infinity, replacement in (math.inf, posinf), (-math.inf, neginf):
        if replacement is None:  # float64's largest, so it must overflow where it is needed
            call(np.square, select(x == infinity, real(2.0**64), 0))
        else:
            result = select(x == infinity, replacement, result)
    return result


@row("relu", Kind.SELECTION)
def relu(x: Array) -> Array:
    return clamp(x, 0)


@row("where.self", Kind.SELECTION, takes_integers=True)
def where(condition: Array, x: Array, y: Array) -> Array:
    return select(condition, *(map(real, (x, y)) if has_floats(x, y) else (x, y)))
