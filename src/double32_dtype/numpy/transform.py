"""The discrete Fourier transform of each row, in the order that docs/complex.md specifies.

A pass is one pointwise step on views, and so one kernel, which takes the lengths as it runs.
"""

import functools
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from .._core import double32
from ..device.array import Array, elementwise
from ..device.array.complex import COMPLEX, Complex, each_part
from ..device.array.operands import as_array
from ..device.kernel.launch import LONG, PAIR
from ..device.runtime.queue import Queue
from .complex_formulas import choose
from .typed import fma, minimum, sincos

HALF_PI = Fraction("1.57079632679489661923132169163975144209858")
LONGEST_KEPT, MOST_KEPT = 2**16, 16  # of the tables that are not worked out for each call

Table = Callable[[Queue, int], Array]


def kept_if_short(table: Table) -> Table:
    kept = functools.lru_cache(MOST_KEPT)(table)
    return lambda queue, n: (kept if n <= LONGEST_KEPT else table)(queue, n)


def stored(z: Array) -> Array:
    """Passes that were fused would take a compiler time that grows with their number."""
    z.queue.submit()
    return z


def roots(turns: Array, n: int) -> Array:
    """exp(-2 pi i turns / n), for turns in [0, n). Whole quarters are taken out in integers."""
    quarters = (8 * turns + n) // (2 * n)
    unit = double32(HALF_PI / n)
    excess = double32(HALF_PI / n - Fraction(*unit.as_integer_ratio())).hi
    rest = (quarters * n - 4 * turns).astype(PAIR)
    y, x = sincos(fma(rest, unit, rest * excess))
    x, y = choose((quarters & 1) == 0, (x, y), (y, -x))
    return Complex(*choose((quarters & 2) == 0, (x, y), (-x, -y)))


@kept_if_short
def twiddles(queue: Queue, n: int) -> Array:
    return stored(roots(elementwise.count(queue, n).astype(LONG), n))


def times(z: Array, w: Array) -> Array:
    (a, b), (c, d) = z.parts, w.parts
    return Complex(fma(a, c, -b * d), fma(a, d, b * c))


def butterflies(z: Array, table: Array, done: int) -> Array:
    """From transforms of length `done`, which lie one after another, those of twice that length."""
    rows, n = z.shape
    halves = z.reshape(rows, 2, -1, 1, done)
    (p, q), (a, b) = halves[:, 0].parts, halves[:, 1].parts
    c, d = table[:: n // (2 * done)].reshape(2, done).parts
    return Complex(fma(a, c, fma(b, -d, p)), fma(a, d, fma(b, c, q))).reshape(rows, n)


def stockham(z: Array, table: Array) -> Array:
    """Requires: the rows are contiguous and stored, and as long as the table: a power of two."""
    for bit in range(len(table).bit_length() - 1):
        z = butterflies(z, table, 2**bit)
        z.queue.submit()
    return z


def padded(z: Array, n: int) -> Array:
    """A stored copy, with each row cut to that length or filled up with zeros."""
    if z.shape[1] >= n:
        return stored(elementwise.copy(z[:, :n], "C", COMPLEX))
    result = elementwise.full((len(z), n), as_array(z.queue, 0, PAIR), COMPLEX)
    result[:, : z.shape[1]] = z
    return stored(result)


def mirrored(z: Array) -> Array:
    """With the parts exchanged, before and after, the transform is the inverse one, unscaled."""
    return Complex(z.imag, z.real)


def convolution_length(n: int) -> int:
    return 1 << (2 * n - 2).bit_length()


@kept_if_short
def chirp(queue: Queue, n: int) -> Array:
    places = elementwise.count(queue, n).astype(LONG)
    return stored(roots(places * places % (2 * n), 2 * n))


@kept_if_short
def chirp_spectrum(queue: Queue, n: int) -> Array:
    length, wave = convolution_length(n), chirp(queue, n)
    table = twiddles(queue, length)
    places = elementwise.count(queue, length)
    distances = minimum(places, length - places)
    wrapped = elementwise.select(distances < n, wave.take(distances, mode="clip").conj(), 0)
    wrapped = each_part(lambda part: part[None] * (1 / length), wrapped)
    del places, distances
    return stockham(stored(wrapped), table)


def bluestein(z: Array) -> Array:
    """Any length, as a cyclic convolution with a chirp."""
    n = z.shape[1]
    wave, spectrum = chirp(z.queue, n), chirp_spectrum(z.queue, n)
    table = twiddles(z.queue, convolution_length(n))
    z = times(stockham(padded(times(z, wave), len(table)), table), spectrum)
    del spectrum
    z = mirrored(stockham(stored(mirrored(z)), table))
    return times(z[:, :n], wave)


def forward(z: Array) -> Array:
    n = z.shape[1]
    return bluestein(z) if n & (n - 1) else stockham(z, twiddles(z.queue, n))


def transform(z: Array, n: int, is_inverse: bool) -> Array:
    """Unscaled, of each row of a matrix, once it is cut or filled up to that length."""
    with np.errstate(invalid="ignore", under="ignore"):
        return mirrored(forward(mirrored(padded(z, n)))) if is_inverse else forward(padded(z, n))
