"""Real arrays with operators, so that a formula in this layer reads as it does on paper."""

import functools
from collections.abc import Callable
from typing import cast

import numpy as np

from ... import _core
from . import joining, ufuncs
from .strided import Strided

Number = Strided | float | np.floating


def as_term(ufunc: np.ufunc, *operands: Number) -> "Term":
    return Term.of(ufuncs.call(ufunc, *operands))


def function(ufunc: np.ufunc) -> Callable[..., "Term"]:
    return functools.partial(ufuncs.recall_for(ufunc), as_term, ufunc)


def with_two_results(ufunc: np.ufunc) -> Callable[["Term"], tuple["Term", ...]]:
    return lambda x: tuple(map(Term.of, cast(tuple[Strided, ...], ufuncs.call(ufunc, x))))


Operator = Callable[["Term", Number], "Term"]


def operators(ufunc: np.ufunc) -> tuple[Operator, Operator]:
    """The operator, and its reflection."""
    call = function(ufunc)
    return lambda self, other: call(self, other), lambda self, other: call(other, self)


class Term(Strided):
    __slots__ = ()
    __array_ufunc__ = None  # so that NumPy's scalars leave their operators to these

    __add__, __radd__ = operators(np.add)
    __sub__, __rsub__ = operators(np.subtract)
    __mul__, __rmul__ = operators(np.multiply)
    __truediv__, __rtruediv__ = operators(np.divide)
    __floordiv__, __rfloordiv__ = operators(np.floor_divide)
    __mod__, __rmod__ = operators(np.remainder)
    __and__, __rand__ = operators(np.bitwise_and)
    __or__, __ror__ = operators(np.bitwise_or)
    __lt__, __gt__ = operators(np.less)
    __le__, __ge__ = operators(np.less_equal)
    __eq__, __ne__ = operators(np.equal)[0], operators(np.not_equal)[0]  # type: ignore[assignment]

    def __neg__(self) -> "Term":
        return function(np.negative)(self)

    def __abs__(self) -> "Term":
        return function(np.absolute)(self)

    def __invert__(self) -> "Term":
        return function(np.invert)(self)


def select(condition: Strided, x: Number, y: Number) -> Term:
    return Term.of(joining.select(condition, x, y))


sqrt, hypot, fma, ldexp = map(function, (np.sqrt, np.hypot, _core.fma, np.ldexp))
exp, exp2, expm1, log1p = map(function, (np.exp, np.exp2, np.expm1, np.log1p))
sin, sinh, cosh = map(function, (np.sin, np.sinh, np.cosh))
arcsinh, arctan2 = map(function, (np.arcsinh, np.arctan2))
maximum, minimum, copysign, rint = map(function, (np.maximum, np.minimum, np.copysign, np.rint))
isnan, isinf, isfinite = map(function, (np.isnan, np.isinf, np.isfinite))
sincos, frexp = map(with_two_results, (_core.sincos, np.frexp))
