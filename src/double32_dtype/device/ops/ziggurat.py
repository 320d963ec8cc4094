"""The tables of NumPy's method for normal numbers, which we measure from the installed NumPy.

The method is the ziggurat of Marsaglia and Tsang (J. Stat. Softw. 5(8), 2000). It covers the right
half of the bell curve with 256 rectangular layers of equal area. An *attempt* at a number begins
with one random word, which chooses a layer, a point along it and a sign. Then:

- 98.5% of the points lie where their whole layer is under the curve, and are accepted.
- Any other point of an upper layer is in its *wedge*. One more word chooses a height, and the
  attempt gives no number if that is above the curve.
- The end of the bottom layer stands for the curve's *tail*. Two more words choose a point and a
  height there, again and again until one is under the curve.
"""

import bisect
import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .random import MODULUS, MULTIPLIER, numpy_fuses

LAYERS, POINTS = 2**8, 2**52
# A word has the layer in its low bits, then the sign, and then the point.
SIGN_BIT, POINT_BIT, TAIL_SIGN_BIT = 8, 9, 17
INVERSE = pow(MULTIPLIER, -1, MODULUS)


class Ziggurat(NamedTuple):
    steps: list[float]  # each layer's width over POINTS. Layer 0 is the bottom, and 1 is the top.
    limits: list[int]  # each layer's first point that needs more words

    @property
    def edge(self) -> float:
        """Where the tail begins."""
        return self.steps[-1] * POINTS

    def heights(self, layer: int) -> tuple[float, float]:
        """The bottom of a wedge, and how far its top is above that."""
        ends = self.steps[layer], self.steps[layer - 1] * (layer > 1)
        bottom, top = (math.exp(-((step * POINTS) ** 2) / 2) for step in ends)
        return bottom, top - bottom

    def in_tail(self, fractions: NDArray[np.float64]) -> NDArray[np.float64]:
        """The points that these choose. Like NumPy's generator, and unlike its ufunc, `math` calls
        the C library's log1p."""
        logarithms = np.fromiter(map(math.log1p, (-fractions).tolist()), np.float64)
        return self.edge - 1 / self.edge * logarithms

    def draw(self, generator: np.random.Generator) -> float:
        """The number that our kernels take `standard_normal` to give."""
        while True:
            word = generator.bit_generator.random_raw()
            layer, point = word % LAYERS, (word >> POINT_BIT) % POINTS
            x = point * self.steps[layer] * (-1 if word >> SIGN_BIT & 1 else 1)
            if point < self.limits[layer]:
                return x
            while layer == 0:
                x = self.in_tail(generator.random(1)).item()
                if 1 - generator.random() < math.exp(-((x - self.edge) ** 2) / 2):
                    return -x if word >> TAIL_SIGN_BIT & 1 else x
            bottom, rise = self.heights(layer)
            if bottom + rise * generator.random() < math.exp(-x * x / 2):
                return x


def rewind(generator: np.random.Generator, word: int) -> np.random.Generator:
    """Makes that word the generator's next. A state under 2^64 is its own word."""
    bits = generator.bit_generator
    bits.state = {**bits.state, "state": {"state": (word - 1) * INVERSE % MODULUS, "inc": 1}}
    return generator


@functools.cache
def numpy_ziggurat() -> Ziggurat | None:
    """Returns the tables, or None if this NumPy does not draw as our kernels do. It takes 50 ms."""
    ours, theirs = np.random.default_rng(0), np.random.default_rng(0)

    def state_of(generator: np.random.Generator) -> object:
        return generator.bit_generator.state["state"]["state"]

    def needs_more(layer: int, point: int) -> bool:
        rewind(theirs, word := point << POINT_BIT | layer).standard_normal()
        return state_of(theirs) != word

    def limit_of(layer: int) -> int:
        return bisect.bisect(range(POINTS), False, key=functools.partial(needs_more, layer))

    steps = [rewind(theirs, 1 << POINT_BIT | i).standard_normal() for i in range(LAYERS)]
    found = Ziggurat(steps, [*map(limit_of, range(LAYERS))])
    if not all(0 < step < 4 / POINTS for step in steps):
        return None
    # Words that few draws meet are tried as often as the usual ones.
    usual = np.random.PCG64(0).random_raw(LAYERS).tolist()
    wedges = [word | 0xFF << POINT_BIT + 44 for word in usual]
    for word in [*usual, *wedges, *(word - word % LAYERS for word in wedges)]:
        is_same = found.draw(rewind(ours, word)) == rewind(theirs, word).standard_normal()
        if not is_same or state_of(ours) != state_of(theirs):
            return None
    is_rounded_twice = np.array_equal(ours.standard_normal(64) * 3 + 1, theirs.normal(1, 3, 64))
    return found if is_rounded_twice != numpy_fuses() else None
