"""Exact arithmetic to judge the library by, and the operands to try it on.

Nothing here calls the library, except to view bytes as its dtype.
"""

import math
from fractions import Fraction

import numpy as np

from double32_dtype import double32

U = Fraction(1, 2**24)
QUANTUM = Fraction(1, 2**149)
FLT_MAX = float(np.finfo(np.float32).max)
EDGE = 2**128 - 2**103  # from here up, a value is infinite
LARGEST = EDGE - 2**79
NAN_BITS = 0x7FC00000


def raw(hi, lo=0.0):
    """An array or scalar with exactly these words. They may be hexadecimal strings."""
    hi, lo = (float.fromhex(word) if isinstance(word, str) else word for word in (hi, lo))
    words = np.stack(np.broadcast_arrays(np.float32(hi), np.float32(lo)), axis=-1)
    return np.ascontiguousarray(words).view(double32)[..., 0][()]


def words(x):
    both = np.asarray(x, dtype=double32)[..., None].copy().view(np.float32)
    return both[..., 0][()], both[..., 1][()]


def exact(x):
    """A Fraction, or a flat list of them for an array."""
    hi, lo = words(x)
    if np.ndim(hi) == 0:
        return Fraction(float(hi)) + Fraction(float(lo))
    quanta = zip(
        *((word.ravel().astype(float) * 2.0**149).tolist() for word in (hi, lo)), strict=True
    )
    return [Fraction(int(a) + int(b), 2**149) for a, b in quanta]


def exponent(v):
    """floor(log2|v|)"""
    guess = abs(v.numerator).bit_length() - v.denominator.bit_length()
    return guess - (abs(v) < Fraction(2) ** guess)


def ulp48(v):
    return Fraction(2) ** (exponent(v) - 47) if v else 0


def round_to(v, bits=24, least_exponent=-126):
    """The nearest binary float, ties to even, with no upper limit."""
    if v == 0:
        return Fraction(0)
    ulp = Fraction(2) ** (max(exponent(v), least_exponent) - bits + 1)
    return round(v / ulp) * ulp


def nearest(v):
    """The nearest canonical pair."""
    v, sign = Fraction(v), -1 if v < 0 else 1
    if abs(v) >= EDGE:
        return raw(sign * math.inf)
    value = sign * min(abs(round_to(v) + round_to(v - round_to(v))), Fraction(LARGEST))
    hi = round_to(value)
    return raw(math.copysign(hi, sign), float(value - hi))


def bits(x):
    """The bytes of an array, but for the sign of a zero low word."""
    hi, lo = words(x)
    return raw(hi, np.where(lo == 0, np.float32(0), lo)).tobytes()


def assert_same(got, want):
    assert np.asarray(got).dtype == double32
    assert np.shape(got) == np.shape(want)
    if bits(got) != bits(want):
        pairs = zip(np.ravel(got), np.ravel(want), strict=True)
        i, (a, b) = next((i, p) for i, p in enumerate(pairs) if bits(p[0]) != bits(p[1]))
        raise AssertionError(f"element {i}: got {show(a)}, expected {show(b)}")


def show(x):
    return "({}, {})".format(*(float(word).hex() for word in words(x)))


def assert_canonical(x):
    hi, lo = words(np.ravel(x))
    finite = np.isfinite(hi)
    assert np.array_equal(hi[finite] + lo[finite], hi[finite])
    assert not lo[~finite].view(np.uint32).any()
    assert (hi[np.isnan(hi)].view(np.uint32) == NAN_BITS).all()


def assert_within(result, truths, bound, *operands):
    """Each result is canonical and within bound(truth, index) and a quantum of its truth.

    Within 2^-45 of the edge of overflow, it may be finite or infinite.
    """
    assert_canonical(result)
    result = np.ravel(result)
    hi, _ = words(result)
    values = exact(np.where(np.isfinite(hi), result, raw(0.0)))
    for i, (value, truth) in enumerate(zip(values, truths, strict=True)):
        at_edge = abs(truth) >= EDGE - 2**83
        if np.isinf(hi[i]):
            good = at_edge and (hi[i] > 0) == (truth > 0)
        else:
            allowed = max(bound(truth, i), ulp48(truth) / 2 if at_edge else 0) + QUANTUM
            good = not np.isnan(hi[i]) and abs(value - truth) <= allowed
        assert good, f"{[show(np.ravel(x)[i]) for x in operands]} gave {show(result[i])}"


def relative(factor):
    return lambda truth, _: factor * abs(truth)


def ulps(count):
    return lambda truth, _: Fraction(count) * ulp48(truth)


def crowded_digits(rng, count):
    """24-bit integers: half are uniform, half lie against a power of two."""
    near = rng.integers(0, 2 ** rng.integers(0, 12, count))
    crowded = np.where(rng.random(count) < 0.5, 2**23 + near, 2**24 - 1 - near)
    return np.where(rng.random(count) < 0.5, crowded, rng.integers(2**23, 2**24, count))


def with_low_words(rng, hi):
    """Canonical pairs on these high words: lo is near its limit, far below it, or zero."""
    count = len(hi)
    kind = rng.random(count)
    depth = np.where(kind < 0.7, 0, rng.integers(0, np.where(kind < 0.85, 6, 120)))
    scale = np.frexp(hi)[1] - 49 - depth
    digits = np.where(kind < 0.02, 2**24, crowded_digits(rng, count)) * (kind < 0.95)
    lo = np.ldexp(digits * rng.choice([-1.0, 1.0], count), scale).astype(np.float32)
    with np.errstate(over="ignore"):
        for _ in range(2):
            lo = np.where(hi + lo == hi, lo, lo / 2)
    return raw(hi, np.where(hi == 0, 0, lo))


def operands(seed, count, least=-149, most=127, signed=True):
    """Pairs whose exponents are uniform in [least, most]."""
    rng = np.random.default_rng(seed)
    sign = rng.choice([-1.0, 1.0], count) if signed else 1.0
    hi = np.ldexp(sign * crowded_digits(rng, count), rng.integers(least, most + 1, count) - 23)
    return with_low_words(rng, hi.astype(np.float32))


def close_to(seed, x):
    """Pairs whose high words are within two ulps of those of x."""
    rng = np.random.default_rng(seed)
    hi, _ = words(x)
    moved = (hi.view(np.int32) + rng.integers(-2, 3, len(hi), dtype=np.int32)).view(np.float32)
    return with_low_words(rng, np.where(np.isfinite(moved), moved, hi))


def negated(x):
    hi, lo = words(x)
    return raw(-hi, 0 - lo)


SPECIAL_WORDS = np.float32(
    [0.0, -0.0, np.inf, -np.inf, np.nan, 1, -1, 0.5, -2, 3]
    + [sign * v for v in (2.0**-149, 2.0**-126, 2.0**-64, 2.0**64, 2.0**127) for sign in (1, -1)]
)


def everything(seed, count):
    """Pairs of every size, a tenth of them special values."""
    rng = np.random.default_rng(seed)
    x = np.where(rng.random(count) < 0.5, operands(seed, count), operands(seed, count, -6, 6))
    return np.where(rng.random(count) < 0.1, raw(rng.choice(SPECIAL_WORDS, count)), x)


def with_exceptions(function, *arguments):
    """The result, and the set of floating-point exceptions that NumPy reported."""
    seen = set()
    with np.errstate(all="call", call=lambda kind, _: seen.add(kind)):
        return function(*arguments), seen
