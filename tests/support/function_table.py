"""The elementary functions: where each is hard, and its value in any multiple-precision library.

The tests read this with mpmath, and tools/accuracy.py with gmpy2.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from oracle import close_to, negated, operands, raw, with_low_words, words

import double32_dtype as d32
from double32_dtype import double32
from double32_dtype._operations import OPERATIONS


def sized(least, most, signed=True):
    return lambda seed, count: (operands(seed, count, least, most, signed),)


def uniform(low, high):
    def sample(seed, count):
        rng = np.random.default_rng(seed)
        return (with_low_words(rng, rng.uniform(low, high, count).astype(np.float32)),)

    return sample


def near(points):
    """Operands at every distance from the points, from a quarter of them down to a quantum."""

    def sample(seed, count):
        centres = np.random.default_rng(seed).choice(double32(points), count)
        offsets = np.where(
            np.arange(count) % 4, operands(seed, count, -52, -3), operands(seed, count, -149, -52)
        )
        return (centres + centres * offsets,)

    return sample


def next_to_multiples_of_half_pi(most):
    """Pairs whose low word all but cancels the distance from the high one to a multiple."""

    def sample(seed, count):
        x = operands(seed, count, 0, most)
        multiples = np.random.default_rng(seed).integers(1, 2 ** (1 + np.arange(count) % 24))
        x = np.where(np.arange(count) % 2, raw(words(x)[0]), double32(multiples * (np.pi / 2)))
        return (x - np.arctan(np.tan(x * 2)) / 2,)

    return sample


def both(first, second):
    return lambda seed, count: (*first(seed, count), *second(seed + 1, count))


def alike(least, most, sign=1):
    def sample(seed, count):
        x = operands(seed, count, least, most)
        y = close_to(seed, x)
        return x, y if sign > 0 else negated(y)

    return sample


def with_ratio(ratios):
    def sample(seed, count):
        x = operands(seed, count, -149, 126)
        return x * ratios(seed + 1, count)[0], x

    return sample


def spanning_the_range(bases):
    """Bases, with the exponents that spread the power over the whole range."""

    def sample(seed, count):
        (x,) = bases(seed, count)
        y = uniform(-104, 89)(seed + 1, count)[0] / np.log(x)
        return x, np.where(np.isfinite(y), y, raw(3))

    return sample


def whole_powers(seed, count):
    exponents = np.random.default_rng(seed).choice([*range(-40, 2), *range(3, 41)], count)
    return operands(seed, count, -3, 2), raw(exponents)


ANY, POSITIVE, MODERATE = sized(-149, 127), sized(-149, 127, False), sized(-30, 6)
EXP_SEAMS = (np.arange(-200, 200) + 0.5) * np.log(2) / 32
EXP_ENDS = np.log([2.0**128, 2.0**-126, 2.0**-149, 2.0**-102, np.exp(87), np.exp(-87)])
LOG_SEAMS = np.outer(1 + np.arange(1, 64, 2) / 64, [0.25, 0.5, 1, 2]).ravel()
ATAN_SEAMS = np.append((np.arange(32) + 0.5) / 32, 1)
ODD_SEAM = near([2.0**-14, -(2.0**-14)])


def exponential(factor):
    seams, ends = near(EXP_SEAMS / factor), near(EXP_ENDS / factor)
    return [sized(-149, 7), MODERATE, uniform(-104 / factor, 89 / factor), seams, ends]


LOGARITHM = [POSITIVE, uniform(0.5, 2), uniform(0.95, 1.05), near([1]), near(LOG_SEAMS)]
CIRCULAR = [ANY, sized(-16, 17), uniform(-7, 7), near(np.arange(1, 400) * np.pi / 64)]
CIRCULAR += [next_to_multiples_of_half_pi(24), next_to_multiples_of_half_pi(60), near([2**15])]
UNIT = [sized(-149, -1), uniform(-1, 1), near([1, -1]), ODD_SEAM]
ARC = [*UNIT, near(np.sin(np.arctan([*ATAN_SEAMS, *1 / ATAN_SEAMS])))]
HYPERBOLIC = [*exponential(1), uniform(-0.1, 0.1), near([20, 40, -89.4159862]), ODD_SEAM]
PLANE = [
    both(ANY, ANY),
    both(sized(-4, 4), sized(-4, 4)),
    alike(-149, 127),
    with_ratio(sized(-100, -1)),
]
LOG_SUM = [both(ANY, ANY), both(MODERATE, MODERATE), both(uniform(-3, 1), uniform(-3, 1))]
LOG_SUM += [alike(-30, 127), alike(-30, 8, -1), both(uniform(-130, 130), uniform(-1, 1))]
KNOT_SEAMS = np.outer(1 + np.arange(1, 16, 2) / 16, [0.5, 1, 2, 4, 8]).ravel()
ERF_SEAMS = np.append((np.arange(32) + 0.5) * 3 / 16, 5.9)
ERF = [ANY, MODERATE, uniform(-6, 6), uniform(-0.3, 0.3), near(ERF_SEAMS)]
GAMMALN = [POSITIVE, uniform(0, 13), uniform(0.85, 2.2), uniform(11, 100), near([1, 2])]
GAMMALN += [near([*KNOT_SEAMS, *KNOT_SEAMS[8:14] - 1, 0.72, 2**24, 2.0**64, 4.085e36])]
GAMMALN += [ANY, uniform(-20, 0), near([*range(-20, 0), -2.4570247382208, -2.7476826467274])]


def normal_tail(factor):
    """The ranges of erfc(x * factor)."""
    seams, ends = near((KNOT_SEAMS[8:] - 1) / factor), near(np.array([-6, 9.13, 10.06]) / factor)
    return [ANY, MODERATE, uniform(*sorted([-7 / factor, 10.2 / factor])), seams, ends]


def moderated(x):
    """Further out, mpmath's erfc is slow or fails, and no result in range would change."""
    return x if abs(x) < 20 else type(x)(20 if x > 0 else -20)


def log_gamma(m, x):
    if hasattr(m, "lgamma"):
        return m.lgamma(x)[0]
    return m.nan if x < 0 and m.isint(x) else m.loggamma(x).real


def at_least_one_if_negative(result, x):
    return np.where(x < 0, np.maximum(result, 1), result)


def log_of_sum(exp, log1p, x, y):
    return max(x, y) + (log1p(exp(-abs(x - y))) if abs(x - y) < 500 else 0)


def largest(result, x, y):
    return np.maximum(result, np.maximum(abs(x), abs(y)))


@dataclass
class Function:
    ufunc: np.ufunc
    samplers: list
    value: Callable | None = None  # of (library, *operands), if the library has no `c_name`
    unit: str = "ulp48"  # or "u^2"
    scale: Callable | None = None  # of (|result|, *operands), if the error is not relative

    @property
    def c_name(self):
        return OPERATIONS[self.ufunc].function.removeprefix("d32_")

    def exact(self, library, *arguments):
        if self.value:
            return self.value(library, *arguments)
        return getattr(library, self.c_name)(*arguments)


FUNCTIONS = [
    Function(np.exp, exponential(1)),
    Function(np.exp2, exponential(np.log(2)), lambda _, x: 2**x),
    Function(d32.exp10, exponential(np.log(10)), lambda _, x: 10**x),
    Function(np.expm1, [*exponential(1), uniform(-0.1, 0.1)]),
    Function(np.log, LOGARITHM),
    Function(np.log2, LOGARITHM, lambda m, x: m.log(x) / m.log(2)),
    Function(np.log10, LOGARITHM),
    Function(np.log1p, [POSITIVE, *UNIT, uniform(-0.05, 0.05), near([*LOG_SEAMS - 1, 2**-8])]),
    Function(np.sin, CIRCULAR),
    Function(np.cos, CIRCULAR),
    Function(np.tan, CIRCULAR),
    Function(np.arcsin, ARC),
    Function(np.arccos, ARC),
    Function(
        np.arctan,
        [ANY, MODERATE, uniform(-2, 2), near([*ATAN_SEAMS, *1 / ATAN_SEAMS]), ODD_SEAM],
    ),
    Function(np.arctan2, [*PLANE, with_ratio(near(ATAN_SEAMS))]),
    Function(np.sinh, HYPERBOLIC),
    Function(np.cosh, HYPERBOLIC),
    Function(np.tanh, [*HYPERBOLIC, ANY]),
    Function(np.arcsinh, [ANY, MODERATE, uniform(-0.1, 0.1), near([2**27]), ODD_SEAM]),
    Function(
        np.arccosh,
        [sized(0, 127, False), uniform(1, 3), uniform(1, 1.001), near([1, 1, 2**27])],
    ),
    Function(np.arctanh, [*UNIT, uniform(-0.05, 0.05)]),
    Function(np.cbrt, [ANY, uniform(1, 8)], lambda m, x: m.cbrt(abs(x)) * m.sign(x)),
    Function(d32.rsqrt, [POSITIVE, uniform(1, 4)], lambda m, x: 1 / m.sqrt(x)),
    Function(np.hypot, [*PLANE, alike(126, 127)]),
    Function(np.power, [*map(spanning_the_range, LOGARITHM), whole_powers], lambda _, x, y: x**y),
    Function(
        np.logaddexp,
        LOG_SUM,
        lambda m, x, y: log_of_sum(m.exp, m.log1p, x, y),
        scale=largest,
    ),
    Function(
        np.logaddexp2,
        LOG_SUM,
        lambda m, x, y: log_of_sum(lambda d: 2**d, lambda t: m.log1p(t) / m.log(2), x, y),
        scale=largest,
    ),
    Function(np.deg2rad, [ANY, uniform(0, 360)], lambda m, x: m.radians(x)),
    Function(np.rad2deg, [ANY, uniform(0, 7)], lambda m, x: m.degrees(x)),
    Function(d32.erf, ERF),
    Function(d32.erfc, normal_tail(1), lambda m, x: m.erfc(moderated(x))),
    Function(
        d32.ndtr, normal_tail(-(0.5**0.5)), lambda m, x: m.erfc(-moderated(x) / m.sqrt(2)) / 2
    ),
    Function(d32.gammaln, GAMMALN, log_gamma, scale=at_least_one_if_negative),
]
