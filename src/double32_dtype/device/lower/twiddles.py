"""The FFT's tables: roots of unity, as docs/complex.md defines them."""

import functools
from fractions import Fraction

import numpy as np

from ..._core import double32
from ..kernel.launch import LONG, PAIR
from ..ops.fourier import Stage
from ..runtime.queue import Cell, Queue
from . import elementwise
from .strided import Strided, from_parts
from .terms import Term, fma, select, sincos

HALF_PI = Fraction("1.57079632679489661923132169163975144209858")
LONGEST_SHORT = 2**16  # a table of up to this many roots counts as short
HOST = Queue()


def places(queue: Queue, length: int) -> Term:
    return Term.of(elementwise.as_type(elementwise.count(queue, length), LONG))


def roots(turns: Term, n: int) -> Strided:
    """exp(-2 pi i turns / n), for turns in [0, n). Whole quarters are taken out in integers."""
    quarters = (8 * turns + n) // (2 * n)
    is_even, is_first_half = (quarters & 1) == 0, (quarters & 2) == 0
    rest = Term.of(elementwise.as_type(quarters * n - 4 * turns, PAIR))
    del turns, quarters  # frees their memory on the host
    unit = double32(HALF_PI / n)
    excess = double32(HALF_PI / n - Fraction(*unit.as_integer_ratio())).hi
    y, x = sincos(fma(rest, unit, rest * excess))
    del rest
    x, y = select(is_even, x, y), select(is_even, y, -x)
    x = select(is_first_half, x, -x)
    return from_parts(x, select(is_first_half, y, -y))


def make_table(queue: Queue, stage: Stage) -> Cell:
    """Computes a stage's twiddles on the host, which saves compiling kernels for them."""
    kind, period, _ = stage
    table, phases = np.empty((2, max(1, kind - 1), period), PAIR), places(HOST, period)
    for row in range(table.shape[1]):
        with np.errstate(all="ignore"):
            if stage.is_real:  # a quarter turn more multiplies each root by -i
                twiddles = roots(2 * phases + (period - 1), 4 * (period - 1))
            else:
                twiddles = roots(phases * (row + 1), kind * stage.phases)
        for part, values in zip(table, twiddles.parts, strict=True):
            part[row] = elementwise.fetch_held(values)
    return queue.constant(table.reshape(-1))


short_table, long_table = functools.lru_cache(64)(make_table), functools.lru_cache(8)(make_table)


def table(queue: Queue, stage: Stage) -> Cell:
    is_short = stage.period * max(1, stage.kind) <= LONGEST_SHORT
    return (short_table if is_short else long_table)(queue, stage)
