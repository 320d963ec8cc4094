"""Complex functions of finite operands, as formulas in their real and imaginary parts.

Each takes x + iy, or a + ib and c + id, and returns two parts. docs/complex.md has their errors.
Where a step overflows or has no value, the result must not be finite: complex128 then decides it.
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from ..._core import double32
from ..kernel.launch import INT, PAIR
from ..ops.complex_product import SumOfProducts
from . import elementwise
from .elementwise import as_type
from .terms import (
    Term,
    arcsinh,
    arctan2,
    copysign,
    cosh,
    exp,
    exp2,
    expm1,
    fma,
    frexp,
    hypot,
    ldexp,
    log1p,
    maximum,
    minimum,
    rint,
    select,
    sin,
    sincos,
    sinh,
    sqrt,
)

Parts = tuple[Term, Term]
Formula = Callable[..., Parts]

LN2, LN10 = double32("0.69314718055994530942"), double32("2.30258509299404568402")
MOST_MULTIPLIED = 99  # the largest whole exponent that NumPy does not take through a logarithm


def choose(condition: Term, first: Parts, second: Parts) -> Parts:
    return select(condition, first[0], second[0]), select(condition, first[1], second[1])


def balance(x: Term, y: Term) -> Term:
    """An even power of two that keeps the sums of the parts finite, and their low words normal."""
    size = maximum(abs(x), abs(y))
    return select(size < 2.0**-50, 2.0**64, select(size > 2.0**120, 2.0**-4, 1.0))


def multiply(a: Term, b: Term, c: Term, d: Term) -> Parts:
    """Error: at most 6u^2 of the modulus, to first order."""
    real = elementwise.apply(SumOfProducts(), PAIR, [a, c, b, -d])
    return Term.of(real), Term.of(elementwise.apply(SumOfProducts(), PAIR, [a, d, b, c]))


def multiply_by_real(a: Term, b: Term, c: Term) -> Parts:
    """Multiplies by c + 0i.

    As in NumPy, the zero affects signs of zeros and turns infinities to NaN.
    """
    return a * c - b * 0, a * 0 + b * c


def square(x: Term, y: Term) -> Parts:
    return multiply(x, y, x, y)


def divide(a: Term, b: Term, c: Term, d: Term) -> Parts:
    """Source: Smith, CACM 5(8), 1962, Algorithm 116."""
    above, below = balance(a, b), balance(c, d)
    a, b, c, d = a * above, b * above, c * below, d * below
    is_flat = abs(c) >= abs(d)
    large, small = choose(is_flat, (c, d), (d, c))
    ratio = small / large
    divisor, scale = fma(small, ratio, large), below / above
    whole, scaled = choose(is_flat, (a, b), (b, -a)), choose(is_flat, (b, -a), (a, b))
    real, imag = fma(scaled[0], ratio, whole[0]), fma(scaled[1], ratio, whole[1])
    return real / divisor * scale, imag / divisor * scale


def divide_by_real(a: Term, b: Term, c: Term) -> Parts:
    """Divides by c + 0i. As in NumPy, the zero affects the signs of zeros."""
    ratio = copysign(0, c)
    return (a + b * ratio) / c, (b - a * ratio) / c


def constant(value: float, like: Term) -> Term:
    return Term.of(elementwise.constant(like.queue, value, like.dtype))


def reciprocal(x: Term, y: Term) -> Parts:
    return divide(constant(1.0, x), constant(-0.0, x), x, y)


def sign(x: Term, y: Term) -> Parts:
    scale = balance(x, y)
    x, y = x * scale, y * scale
    modulus = hypot(x, y)
    return select(modulus == 0, 0, x / modulus), select(modulus == 0, 0, y / modulus)


def square_root(x: Term, y: Term) -> Parts:
    """Source: Kahan, Branch cuts for complex elementary functions, 1987."""
    scale = balance(x, y)
    across, up = abs(x) * scale, abs(y) * scale
    large = sqrt((across + hypot(across, up)) * 0.5) / sqrt(scale)
    small = select(large == 0, 0, abs(y) / (2 * large))
    real, imag = choose(x >= 0, (large, small), (small, large))
    return real, copysign(imag, y)


def polar(modulus: Term, angle: Term) -> Parts:
    sine, cosine = sincos(angle)
    return modulus * cosine, modulus * sine


def exponential(x: Term, y: Term) -> Parts:
    return polar(exp(x), y)


def exponential2(x: Term, y: Term) -> Parts:
    return polar(exp2(x), y * LN2)


def exponential_m1(x: Term, y: Term) -> Parts:
    (sine, cosine), half_sine = sincos(y), sin(y * 0.5)
    return expm1(x) * cosine - 2 * half_sine * half_sine, exp(x) * sine


def log_modulus_1p(x: Term, y: Term) -> Term:
    """log |1 + x + iy|, in which nothing is lost by adding 1."""
    return 0.5 * log1p(fma(y, y, fma(x, x, 2 * x)))


def log_modulus(x: Term, y: Term) -> Term:
    """The larger part is first scaled into [0.71, 1.42)."""
    large, small = maximum(abs(x), abs(y)), minimum(abs(x), abs(y))
    _, exponent = frexp(large * math.sqrt(0.5))
    rest = log_modulus_1p(ldexp(large, -exponent) - 1, ldexp(small, -exponent))
    return fma(as_type(exponent, x.dtype), LN2, rest)


def logarithm(x: Term, y: Term) -> Parts:
    return log_modulus(x, y), arctan2(y, x)


def logarithm_over(divisor: double32, x: Term, y: Term) -> Parts:
    real, imag = logarithm(x, y)
    return real / divisor, imag / divisor


def logarithm_1p(x: Term, y: Term) -> Parts:
    is_small = maximum(abs(x), abs(y)) < 0.3
    return select(is_small, log_modulus_1p(x, y), log_modulus(1 + x, y)), arctan2(y, 1 + x)


def hyperbolic_sine(x: Term, y: Term) -> Parts:
    sine, cosine = sincos(y)
    return sinh(x) * cosine, cosh(x) * sine


def hyperbolic_cosine(x: Term, y: Term) -> Parts:
    sine, cosine = sincos(y)
    return cosh(x) * cosine, sinh(x) * sine


def hyperbolic_tangent(x: Term, y: Term) -> Parts:
    """The divisor is a sum of squares, so nothing cancels at a pole."""
    (sine, cosine), rise = sincos(y), sinh(x)
    divisor, turn = fma(rise, rise, cosine * cosine), sine * cosine
    near = rise * cosh(x) / divisor, turn / divisor
    return choose(abs(x) > 20, (copysign(1, x), turn / rise / rise), near)


def arcsine(x: Term, y: Term) -> Parts:
    """Source: Kahan, as for `square_root`. So are the next two formulas."""
    (a, b), (c, d) = square_root(1 - x, -y), square_root(1 + x, y)
    return arctan2(x, a * c - b * d), arcsinh(a * d - b * c)


def arccosine(x: Term, y: Term) -> Parts:
    (a, b), (c, d) = square_root(1 - x, -y), square_root(1 + x, y)
    return 2 * arctan2(a, c), arcsinh(b * c - a * d)


def area_cosine(x: Term, y: Term) -> Parts:
    (a, b), (c, d) = square_root(x - 1, y), square_root(x + 1, y)
    return arcsinh(a * c + b * d), 2 * arctan2(b, c)


def area_tangent(x: Term, y: Term) -> Parts:
    distance = hypot(1 - abs(x), y)
    real = 0.25 * log1p(4 * abs(x) / distance / distance)
    return copysign(real, x), 0.5 * arctan2(y, 0.5 * ((1 - x) * (1 + x) - y * y))


def mirrored(formula: Formula) -> Formula:
    """Swaps the parts before and after, which turns sinh into sin, or arcsin into arcsinh."""
    return lambda x, y: formula(y, x)[::-1]


def whole_power(x: Term, y: Term, n: int) -> Parts:
    """Raises to an integer power by repeated squaring, in NumPy's order."""
    squares = [(x, y)]
    while len(squares) < abs(n).bit_length():
        squares.append(square(*squares[-1]))
    factors = [z for bit, z in enumerate(squares) if abs(n) >> bit & 1]
    one = constant(1.0, x), constant(0.0, x)
    total, *others = factors if 0 < n < 4 else [one, *factors]
    for factor in others:
        total = multiply(*total, *factor)
    if n <= 0:
        return divide(*one, *total) if n else one
    return choose((x == 0) & (y == 0), (one[1], one[1]), total)


def power(a: Term, b: Term, c: Term, d: Term) -> Parts:
    """Small whole exponents are multiplied out, so that 1j ** np.arange(4) is exact."""
    is_whole = (d == 0) & (c == rint(c)) & (abs(c) <= MOST_MULTIPLIED)
    n = Term.of(as_type(select(is_whole, abs(c), 0), INT))
    one = constant(1.0, a), constant(0.0, a)
    total, factor = one, (a, b)
    for bit in range(MOST_MULTIPLIED.bit_length()):
        factor = square(*factor) if bit else factor
        total = choose((n & 2**bit) != 0, multiply(*total, *factor), total)
    return choose(is_whole, choose(c < 0, divide(*one, *total), total), any_power(a, b, c, d))


def any_power(a: Term, b: Term, c: Term, d: Term) -> Parts:
    is_zero = (a == 0) & (b == 0) & (c > 0)
    real, imag = exponential(*multiply(c, d, *logarithm(a, b)))
    return select(is_zero, 0, real), select(is_zero, 0, imag)


FORMULAS: dict[np.ufunc, Formula] = {
    np.divide: divide,
    np.reciprocal: reciprocal,
    np.sign: sign,
    np.sqrt: square_root,
    np.power: power,
    np.float_power: power,
    np.exp: exponential,
    np.exp2: exponential2,
    np.expm1: exponential_m1,
    np.log: logarithm,
    np.log2: functools.partial(logarithm_over, LN2),
    np.log10: functools.partial(logarithm_over, LN10),
    np.log1p: logarithm_1p,
    np.sinh: hyperbolic_sine,
    np.cosh: hyperbolic_cosine,
    np.tanh: hyperbolic_tangent,
    np.sin: mirrored(hyperbolic_sine),
    np.cos: lambda x, y: hyperbolic_cosine(-y, x),
    np.tan: mirrored(hyperbolic_tangent),
    np.arcsin: arcsine,
    np.arccos: arccosine,
    np.arctan: mirrored(area_tangent),
    np.arcsinh: mirrored(arcsine),
    np.arccosh: area_cosine,
    np.arctanh: area_tangent,
}
