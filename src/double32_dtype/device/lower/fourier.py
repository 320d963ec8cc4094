"""The discrete Fourier transform along one axis, in the order that docs/complex.md specifies.

Within this module an array has three axes, and its signals run along the middle one.
"""

import functools
import itertools
import math
import operator
from collections.abc import Callable

import numpy as np

from ..._core import double32
from ..kernel.launch import PAIR
from ..ops.faults import error_state
from ..ops.formula import StoredPart
from ..ops.fourier import TANGLE, UNTANGLE, Stage, Transform
from ..ops.op import Step
from ..ops.view import Shape, View, dense, merged
from ..runtime.queue import Queue
from . import elementwise, foresight, joining, layout, twiddles
from .operands import with_scale
from .strided import COMPLEX, FLOAT64, Strided, each_part, from_parts
from .terms import Term, fma
from .twiddles import HOST, LONGEST_SHORT, places, roots
from .views import indexed

ALL = slice(None)
ONE = double32(1)
MOST_KEPT = 16  # how many short tables of each kind are cached for Bluestein's method

Stages = tuple[Stage, ...]
Table = Callable[..., Strided]  # it takes a queue, a length, and perhaps more integers


@functools.lru_cache(256)
def stages_of(n: int) -> Stages | None:
    """Returns the stages of a smooth length, or None for any other.

    Radices are grouped as 4, 4, 2 wherever that saves a pass on a device whose threads take 32
    points.
    """
    bits = (n & -n).bit_length() - 1
    fives = max(0, bits - 4 * -(-bits // 5))
    fours, twos = divmod(bits - 5 * fives, 2)
    radices, rest = [4, 4, 2] * fives + [4] * fours + [2] * twos, n >> bits
    for radix in (3, 5, 7):
        while rest % radix == 0:
            radices.append(radix)
            rest //= radix
    periods = itertools.accumulate(radices, operator.mul, initial=1)
    return tuple(map(Stage, radices, periods)) if rest == 1 else None


@functools.lru_cache(1024)
def steps_of(
    real: View, imag: View, stages: Stages, scale: double32, interleaves: bool
) -> tuple[Step, ...]:
    op = Transform(stages, scale, interleaves)
    outer, length, inner = op.shapes(real.shape)[-1]
    views = (real, imag, *[dense(())] * len(stages))
    if interleaves:
        return (Step(StoredPart(op, 0), (outer, 2 * length, inner), PAIR, views),)
    return tuple(Step(StoredPart(op, i), (outer, length, inner), PAIR, views) for i in range(2))


def run_stages(
    real: Strided, imag: Strided, stages: Stages, scale: double32 = ONE, interleaves: bool = False
) -> Strided:
    """Records the stages.

    With `interleaves`, the result is one real signal, as `Transform` says.
    """
    queue, steps = real.queue, steps_of(real.frame, imag.frame, stages, scale, interleaves)
    cells = [real.cell, imag.cell, *[twiddles.table(queue.real, stage) for stage in stages]]
    offsets = [real.start, imag.start, *[0] * len(stages)] if real.start or imag.start else ()
    estimate = foresight.hull((foresight.estimate_of(real), foresight.estimate_of(imag)))
    first, *others = queue.record_parts(steps, cells, offsets, error_state())
    result = Strided(first, dense(steps[0].shape), COMPLEX if others else FLOAT64)
    result.imag_cell = others[0] if others else None
    return with_scale(result, estimate.unless_ordinary())


def exchanged(z: Strided) -> Strided:
    """Swaps the real and imaginary parts.

    Doing so before and after a transform gives its inverse.
    """
    real, imag = z.parts
    return from_parts(imag, real)


def fitted(x: Strided, length: int) -> Strided:
    """Cut to that length, or filled up with zeros."""
    outer, present, inner = x.shape
    if present >= length:
        return x if present == length else indexed(x, ALL, slice(length))
    zero = elementwise.constant(x.queue, 0, FLOAT64)
    result = elementwise.full((outer, length, inner), zero, x.dtype)
    elementwise.assign(indexed(result, ALL, slice(present)), x)
    return result


def kept_if_short(table: Table) -> Table:
    """Caches a table of a short length, and computes it on the host, which saves compiling
    kernels."""

    @functools.lru_cache(MOST_KEPT)
    def kept(queue: Queue, *arguments: int) -> Strided:
        made = table(HOST, *arguments)
        cells = (queue.constant(elementwise.fetch_held(x).flatten()) for x in made.parts)
        return from_parts(*(Strided(cell, dense(made.shape), FLOAT64) for cell in cells))

    return lambda queue, n, *more: (kept if n <= LONGEST_SHORT else table)(queue, n, *more)


def stored(z: Strided) -> Strided:
    """Starts a batch, so that tables are not fused into their uses, and memory can be reused."""
    z.queue.submit()
    return z


def times(z: Strided, w: Strided) -> Strided:
    (a, b), (c, d) = map(Term.of, z.parts), map(Term.of, w.parts)
    return from_parts(fma(a, c, -b * d), fma(a, d, b * c))


def convolution_length(n: int) -> int:
    """A smooth length from n up. It is under a fifth longer, and its factors are mostly 2."""
    return min(odd << (-(-n // odd) - 1).bit_length() for odd in (1, 3, 5, 7, 9))


@kept_if_short
def chirp(queue: Queue, n: int, length: int, start: int) -> Strided:
    moved = places(queue, length) + start
    return indexed(stored(roots(moved * moved % (2 * n), 2 * n)), None, ALL, None)


@kept_if_short
def half_steps(queue: Queue, n: int) -> Strided:
    return indexed(stored(roots(places(queue, n), 2 * n)), None, ALL, None)


def chirped(z: Strided, n: int) -> Strided:
    """Multiplies by the chirp, padded to the convolution's length so that buffers have one size."""
    factors = chirp(z.queue, n, convolution_length(n), 0)
    return stored(times(fitted(z, factors.shape[1]), factors))


def shifted(z: Strided, sign: int) -> Strided:
    """Turns a cyclic convolution into one whose terms take that sign as they wrap around."""
    return z if sign == 1 else stored(times(z, half_steps(z.queue, z.shape[1])))


def wrapped_chirp(queue: Queue, n: int, sign: int) -> Strided:
    """Returns the conjugated chirp, scaled for both the inverse transform and the mean."""
    length = convolution_length(n)
    (a, b), (c, d) = (map(Term.of, chirp(queue, n, length, start).parts) for start in (0, -length))
    return stored(from_parts((a + sign * c) / (2 * length), (b + sign * d) / (-2 * length)))


@kept_if_short
def chirp_spectrum(queue: Queue, n: int, sign: int) -> Strided:
    return stored(forward(shifted(wrapped_chirp(queue, n, sign), sign)))


def bluestein(z: Strided) -> Strided:
    """Transforms any length, as a convolution with a chirp.

    The convolution is the mean of a cyclic and a negacyclic one, which avoids doubling the length.
    """
    n = z.shape[1]

    def convolved(sign: int) -> list[Term]:
        spectrum = chirp_spectrum(z.queue, n, sign)
        y = forward(shifted(chirped(z, n), sign))
        y = stored(times(y, spectrum))
        del spectrum
        return list(map(Term.of, exchanged(shifted(forward(exchanged(y)), sign)).parts))

    with np.errstate(invalid="ignore", under="ignore"):
        total = stored(from_parts(*map(operator.add, convolved(-1), convolved(1))))
        return fitted(chirped(total, n), n)


def scaled(z: Strided, scale: double32) -> Strided:
    return z if scale == 1 else each_part(lambda part: Term.of(part) * scale, z)


def forward(z: Strided, scale: double32 = ONE) -> Strided:
    if stages := stages_of(z.shape[1]):
        real, imag = z.parts
        return run_stages(real, imag, stages, scale)
    return scaled(bluestein(z) if z.shape[1] > 1 else elementwise.copy(z), scale)


def of_complex(x: Strided, n: int, scale: double32, is_inverse: bool) -> Strided:
    z = elementwise.as_type(fitted(x, n), COMPLEX)
    return exchanged(forward(exchanged(z), scale)) if is_inverse else forward(z, scale)


@kept_if_short
def long_chirp_spectrum(queue: Queue, n: int, length: int) -> Strided:
    """The spectrum of the conjugated chirp, scaled for the inverse transform."""
    real, imag = map(Term.of, chirp(queue, n, length, 0).parts)
    return stored(forward(stored(from_parts(real / length, imag / -length))))


def half_bluestein(x: Strided) -> Strided:
    """Returns the first half of a real signal's spectrum, which needs a shorter convolution.

    The spectrum repeats, so we take its terms from n on. No product in those wraps around.
    """
    n = x.shape[1]
    wanted = slice(n, n + n // 2 + 1)
    length = convolution_length(wanted.stop)
    spectrum, factors = long_chirp_spectrum(x.queue, n, length), chirp(x.queue, n, length, 0)
    with np.errstate(invalid="ignore", under="ignore"):
        padded = Term.of(fitted(x, length))
        y = forward(stored(each_part(padded.__mul__, factors)))
        y = exchanged(forward(exchanged(stored(times(y, spectrum)))))
        result = times(indexed(y, ALL, wanted), indexed(factors, ALL, wanted))
    elementwise.assign(indexed(result.parts[1], ALL, 0), elementwise.constant(x.queue, 0, FLOAT64))
    return result


def of_odd_real(x: Strided, scale: double32) -> Strided:
    if stages := stages_of(x.shape[1]):
        halved = (Stage(radix, period // 2 + 1, is_halved=True) for radix, period, _ in stages)
        return run_stages(x, x, tuple(halved), scale)
    return scaled(half_bluestein(x) if x.shape[1] > 1 else elementwise.as_type(x, COMPLEX), scale)


def hartley_form(half: Strided) -> Strided:
    """From half of a symmetric spectrum of an odd length, gives the whole one's real parts minus
    its imaginary parts.

    That is the signal's Hartley transform, which is real, and is its own inverse but for the norm.
    """
    real, imag = map(Term.of, indexed(half, ALL, slice(1, None)).parts)
    with np.errstate(invalid="ignore"):
        later = [real - imag, indexed(real + imag, ALL, slice(None, None, -1))]
    return joining.concatenate([indexed(half.parts[0], ALL, slice(1)), *later], 1, FLOAT64)


def to_half_spectrum(x: Strided, n: int, scale: double32) -> Strided:
    x = elementwise.as_type(fitted(x, n), FLOAT64)
    if n % 2:
        return of_odd_real(x, scale)
    real, imag = (indexed(x, ALL, slice(first, None, 2)) for first in range(2))
    if (stages := stages_of(n // 2)) is None:
        packed = from_parts(elementwise.copy(real), elementwise.copy(imag))
        stages, (real, imag) = (), bluestein(packed).parts
    return run_stages(real, imag, (*stages, Stage(UNTANGLE, n // 2 + 1)), scale / 2)


def from_half_spectrum(x: Strided, n: int, scale: double32) -> Strided:
    half = elementwise.as_type(fitted(x, n // 2 + 1), COMPLEX)
    if n % 2:
        return hartley_form(of_odd_real(hartley_form(half), scale))
    (real, imag), tangle = half.parts, Stage(TANGLE, n // 2 + 1)
    if (stages := stages_of(n // 2)) is not None:
        return run_stages(imag, real, (tangle, *stages), scale, interleaves=True)
    odd, even = bluestein(run_stages(imag, real, (tangle,), scale)).parts
    result = elementwise.empty(x.queue, (x.shape[0], n, x.shape[2]), FLOAT64)
    for first, terms in enumerate((even, odd)):
        elementwise.assign(indexed(result, ALL, slice(first, None, 2)), terms)
    return result


@functools.lru_cache(1024)
def as_signals(frame: View, order: Shape, axis: int) -> View | None:
    """Returns a view with three axes: all those before `axis`, `axis`, and all those after it.

    Returns None if the axes on either side cannot be merged into one.
    """
    (shape, strides, offset), at = frame.permuted(order), order.index(axis)
    sides = [merged(shape[side], [strides[side]]) for side in (slice(at), slice(at + 1, None))]
    if any(len(lengths) > 1 for lengths, _ in sides):
        return None
    (outer, across), (inner, within) = ((math.prod(n), sum(steps)) for n, (steps,) in sides)
    return View((outer, shape[at], inner), (across, strides[at], within), offset)


def transform(
    x: Strided, n: int, axis: int, scale: double32, is_real: bool, is_inverse: bool
) -> Strided:
    """Transforms along one axis of an array of any shape. The axes keep their order in memory."""
    order = layout.copy_order(x.frame)
    while (view := as_signals(x.frame, order, axis)) is None:
        x = elementwise.full(x.shape, x, x.dtype, order)
    signals = x.view_at(view, x.start, Strided)
    if is_real:
        result = (from_half_spectrum if is_inverse else to_half_spectrum)(signals, n, scale)
    else:
        result = of_complex(signals, n, scale, is_inverse)
    if result.frame != dense(result.shape):
        result = elementwise.copy(result)
    result.frame = dense((*x.shape[:axis], result.shape[1], *x.shape[axis + 1 :]), order)
    return result
