"""The orders of docs/order.md as plain programs, on float32 words. Nothing here calls the library.

A pair is a tuple (hi, lo). The operands are finite, and no step overflows.
"""

import itertools
from fractions import Fraction

import numpy as np
from oracle import round_to

ZERO = np.float32(0)


def fma(a, b, c):
    return np.float32(round_to(Fraction(float(a)) * Fraction(float(b)) + Fraction(float(c))))


def two_sum(a, b):
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def fast_two_sum(a, b):
    total = a + b
    return total, b - (total - a)


def add(x, y):
    high, low = two_sum(x[0], y[0]), two_sum(x[1], y[1])
    head = fast_two_sum(high[0], high[1] + low[0])
    return fast_two_sum(head[0], low[1] + head[1])


def by_neighbours(join, values):
    """Joins 0 with 1, 2 with 3 and so on, until one is left. An odd last value moves up."""
    while len(values) > 1:
        joined = [join(a, b) for a, b in zip(values[::2], values[1::2], strict=False)]
        values = joined + values[2 * len(joined) :]
    return values[0]


def run(terms):
    hi = lo = left = right = ZERO
    for x, y in terms:
        total = hi + x[0] * y[0]
        minus_part = hi - total
        lo += (hi - (total + minus_part)) + fma(x[0], y[0], minus_part)
        left, right, hi = fma(x[1], y[0], left), fma(x[0], y[1], right), total
    return hi, lo + (left + right)


def join_runs(a, b):
    high = two_sum(a[0], b[0])
    return high[0], (a[1] + b[1]) + high[1]


def dot(xs, ys):
    terms = list(zip(xs, ys, strict=True))
    leaves = [terms[start : start + 512] for start in range(0, len(terms), 512)] or [[]]
    sums = [by_neighbours(join_runs, [run(leaf[i::32]) for i in range(32)]) for leaf in leaves]
    return by_neighbours(add, [two_sum(*words) for words in sums])


def by_halves(values, kept):
    """Adds the values from a power of two on to the first ones, until `kept` or fewer are left."""
    while len(values) > kept:
        half = 1 << (len(values) - 1).bit_length() - 1
        added = [add(a, b) for a, b in zip(values, values[half:], strict=False)]
        values = added + values[len(added) : half]
    return values


def add_triples(a, b):
    high, low = two_sum(a[0], b[0]), two_sum(a[1], b[1])
    return high[0], high[1] + low[0], (a[2] + b[2]) + low[1]


def rounded(triple):
    head = two_sum(triple[0], triple[1])
    return two_sum(head[0], head[1] + triple[2])


def fold(terms):
    """At most 32 partial sums."""
    if len(terms) > 512:
        span = 512
        while 16 * span < len(terms):
            span *= 16
        terms = [pair for at in range(0, len(terms), span) for pair in fold(terms[at : at + span])]
    if len(terms) <= 64:
        return by_halves(terms, 32)
    triples = [(*pair, ZERO) for pair in terms] + [(ZERO, ZERO, ZERO)] * (512 - len(terms))
    return [rounded(by_neighbours(add_triples, triples[lane::32])) for lane in range(32)]


def total(terms):
    if len(terms) > 32:
        return by_halves(fold(terms), 1)[0]
    first, second, third = ZERO, ZERO, ZERO
    for hi, lo in terms:
        high, low = two_sum(first, hi), two_sum(second, lo)
        middle = two_sum(high[1], low[0])
        first, second, third = high[0], middle[0], (third + low[1]) + middle[1]
    return rounded((first, second, third))


def in_turn(terms):
    """The running totals."""
    return list(itertools.accumulate(terms, add))


def total_in_blocks(terms):
    while len(terms) > 1:
        starts = range(0, len(terms), 256)
        terms = [in_turn([(ZERO, ZERO), *terms[at : at + 256]])[-1] for at in starts]
    return terms[0]


def cumsum_in_blocks(terms):
    if len(terms) <= 256:
        return in_turn(terms)
    span = 256
    while 256 * span < len(terms):
        span *= 256
    first, *others = (cumsum_in_blocks(terms[at : at + span]) for at in range(0, len(terms), span))
    totals = in_turn([part[-1] for part in [first, *others[:-1]]])
    return first + [add(x, y) for x, part in zip(totals, others, strict=True) for y in part]
