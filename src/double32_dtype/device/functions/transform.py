"""The discrete Fourier transform of each row, in the order that docs/complex.md specifies.

A pass is one pointwise step on views, and so one kernel, which takes the lengths as it runs.
"""

import functools
import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ... import _core
from ..._core import double32
from ..array import Array
from ..kernel.launch import LONG, PAIR
from ..lower.strided import COMPLEX
from ..runtime.queue import Queue
from .primitives import as_array, copy, count, from_parts, full, on_arrays, select

fma = on_arrays(_core.fma)

HALF_PI = Fraction("1.57079632679489661923132169163975144209858")
RADICES = 2, 3, 5, 7  # a length with no other factor is smooth
LONGEST_KEPT, MOST_KEPT = 2**16, 16  # of the tables that are not worked out for each call

Table = Callable[..., Array]  # of a queue, a length, and perhaps more integers


def kept_if_short(table: Table) -> Table:
    kept = functools.lru_cache(MOST_KEPT)(table)

    def find(queue: Queue, n: int, *more: int) -> Array:
        if n > LONGEST_KEPT:
            return table(queue, n, *more)
        found = kept(queue, n, *more)
        if any(part.cell.node.failure for part in found.parts):  # the device failed to make it
            kept.cache_clear()
            return kept(queue, n, *more)
        return found

    return find


def stored(z: Array) -> Array:
    """Passes that were fused would take a compiler time that grows with their number."""
    z.queue.submit()
    return z


def roots(turns: Array, n: int) -> Array:
    """exp(-2 pi i turns / n), for turns in [0, n). Whole quarters are taken out in integers."""
    quarters = (8 * turns + n) // (2 * n)
    is_even, is_first_half = (quarters & 1) == 0, (quarters & 2) == 0
    rest = (quarters * n - 4 * turns).astype(PAIR)
    del turns, quarters  # which the host would keep
    unit = double32(HALF_PI / n)
    excess = double32(HALF_PI / n - Fraction(*unit.as_integer_ratio())).hi
    y, x = _core.sincos(fma(rest, unit, rest * excess))
    del rest
    x, y = select(is_even, x, y), select(is_even, y, -x)
    x = select(is_first_half, x, -x)
    return from_parts(x, select(is_first_half, y, -y))


def places(queue: Queue, length: int) -> Array:
    return count(queue, length).astype(LONG)


@kept_if_short
def twiddles(queue: Queue, n: int) -> Array:
    return stored(roots(places(queue, n), n))


def parts(z: Array) -> tuple[Array, Array]:
    return z.real, z.imag


def times(z: Array, w: Array) -> Array:
    (a, b), (c, d) = parts(z), parts(w)
    return from_parts(fma(a, c, -b * d), fma(a, d, b * c))


def times_plus(z: Array, w: Array, term: Array) -> Array:
    (a, b), (c, d), (p, q) = parts(z), parts(w), parts(term)
    return from_parts(fma(a, c, fma(b, -d, p)), fma(a, d, fma(b, c, q)))


def small_factors(n: int) -> list[int]:
    factors = []
    for radix in RADICES:
        while n % radix == 0:
            factors.append(radix)
            n //= radix
    return factors


def stockham(z: Array, table: Array) -> Array:
    """Requires: the rows are contiguous and stored, and as long as the table, which is smooth."""
    (rows, n), done = z.shape, 1
    for radix in small_factors(n):
        # Transforms of length `done` lie one after another. Horner's rule joins `radix` of them.
        shorter = z.reshape(rows, radix, -1, 1, done)
        root = table[:: n // (radix * done)].reshape(radix, done)
        z = shorter[:, -1]
        for place in reversed(range(radix - 1)):
            z = stored(times_plus(z, root, shorter[:, place]))
        done *= radix
    return z.reshape(rows, n)


def padded(z: Array, n: int) -> Array:
    """A stored copy, with each row cut to that length or filled up with zeros."""
    if z.shape[1] >= n:
        return stored(copy(z[:, :n], "C", COMPLEX))
    result = full((len(z), n), as_array(z.queue, 0, PAIR), COMPLEX)
    result[:, : z.shape[1]] = z
    return stored(result)


def mirrored(z: Array) -> Array:
    """With the parts exchanged, before and after, the transform is the inverse one, unscaled."""
    return from_parts(z.imag, z.real)


def convolution_length(n: int) -> int:
    """A smooth length from n up. It is under a fifth longer, and its factors are mostly 2."""
    return min(odd << (-(-n // odd) - 1).bit_length() for odd in (1, 3, 5, 7, 9))


@kept_if_short
def chirp(queue: Queue, n: int, start: int) -> Array:
    length = convolution_length(n)
    return stored(roots((places(queue, length) + start) ** 2 % (2 * n), 2 * n))


@kept_if_short
def half_steps(queue: Queue, n: int) -> Array:
    return stored(roots(places(queue, n), 2 * n))


def chirped(z: Array, n: int) -> Array:
    return stored(times(z, chirp(z.queue, n, 0)))


def shifted(z: Array, sign: int) -> Array:
    """Turns a cyclic convolution into one whose terms take that sign as they wrap around."""
    return z if sign == 1 else stored(times(z, half_steps(z.queue, z.shape[1])))


def wrapped_chirp(queue: Queue, n: int, sign: int) -> Array:
    """Conjugated, and with the scale of both the inverse transform and the mean."""
    length = convolution_length(n)
    (a, b), (c, d) = (parts(chirp(queue, n, start)[None]) for start in (0, -length))
    return stored(from_parts((a + sign * c) / (2 * length), (b + sign * d) / (-2 * length)))


@kept_if_short
def chirp_spectrum(queue: Queue, n: int, sign: int) -> Array:
    table = twiddles(queue, convolution_length(n))
    return stockham(shifted(wrapped_chirp(queue, n, sign), sign), table)


def bluestein(operand: Callable[[int], Array], n: int, table: Array) -> Array:
    """Any length, as a convolution with a chirp.

    That is the mean of a cyclic and a negacyclic one, which saves doubling the length.
    """

    def half(sign: int) -> Array:
        spectrum = chirp_spectrum(table.queue, n, sign)
        z = stockham(shifted(chirped(operand(len(table)), n), sign), table)
        z = stored(times(z, spectrum))
        del spectrum
        return mirrored(shifted(stockham(mirrored(z), table), sign))

    return chirped(stored(half(-1) + half(1)), n)[:, :n]


def transform(z: Array, n: int, is_inverse: bool) -> Array:
    """Unscaled, of each row of a matrix, once it is cut or filled up to that length."""

    def operand(length: int) -> Array:
        rows = padded(z[:, :n], length)
        return mirrored(rows) if is_inverse else rows

    with np.errstate(invalid="ignore", under="ignore"):
        if math.prod(small_factors(n)) == n:
            result = stockham(operand(n), twiddles(z.queue, n))
        else:
            result = bluestein(operand, n, twiddles(z.queue, convolution_length(n)))
    return mirrored(result) if is_inverse else result
