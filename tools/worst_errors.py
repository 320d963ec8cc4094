"""Searches for the worst error of an operation, against MPFR through gmpy2."""

import sys
from pathlib import Path

import gmpy2
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from oracle import EDGE, raw, words

import double32_dtype as d32

BATCH = 50_000
KEPT = 100
EXACT = gmpy2.context(precision=300)
WORKING = gmpy2.context(precision=100)  # MPFR rounds each call once, from exact operands


def as_mpfr(x):
    hi, lo = words(x)
    return list(map(EXACT.sub, hi.tolist(), (0 - lo).tolist()))  # keeps a negative zero


def errors(function, arguments, allowance=2.0**-149):
    """In the function's unit, less one quantum. Infinite where a wrong result is not finite."""
    with np.errstate(all="ignore"), WORKING:
        hi, lo = (word.astype(float) for word in words(function.ufunc(*arguments)))
        exact = [function.exact(gmpy2, *row) for row in zip(*map(as_mpfr, arguments), strict=True)]
        rest = np.array(list(map(gmpy2.sub, exact, hi.tolist())), float)
        distance = abs(
            np.array(
                [v - a - b for v, a, b in zip(exact, hi.tolist(), lo.tolist(), strict=True)], float
            )
        )
        truth = np.array(exact, float)
        # Rounding to float64 may have reached a power of two that the value lies below.
        size = np.where((truth == hi) & (rest * hi < 0), np.nextafter(abs(truth), 0), abs(truth))
        if function.scale:
            size = function.scale(size, *(x.astype(float) for x in arguments))
        unit = (np.ldexp(1.0, np.frexp(size)[1]) if function.unit == "ulp48" else size) * 2.0**-48
        excess = np.maximum(distance - allowance, 0)
        ulps = np.where(excess == 0, 0, excess / unit)
        at_edge = abs(abs(truth) - float(EDGE)) <= 2.0**83  # where no bound is under 0.5 ulp48
        ulps = np.where(at_edge & (distance <= 2.0**79), 0, ulps)
        overflowed = np.isinf(hi) & (hi * truth > 0) & (at_edge | (abs(truth) > float(EDGE)))
        agreed = (hi == truth) & np.isinf(hi) | np.isnan(hi) & np.isnan(truth)
        return np.where(overflowed | agreed, 0, np.nan_to_num(ulps, nan=np.inf, posinf=np.inf))


def neighbours(rng, x, count):
    """Pairs at all distances from x: most differ only in the low word."""
    hi, lo = (np.resize(word, count).view(np.int32) for word in words(x))
    steps = [
        rng.integers(-(2**bits), 2**bits + 1).astype(np.int32)
        for bits in rng.integers(0, [[16], [24]], (2, count))
    ]
    moved_hi = (hi + steps[0] * (rng.random(count) < 0.3)).view(np.float32)
    with np.errstate(all="ignore"):
        moved = d32.from_words(moved_hi, (lo + steps[1]).view(np.float32))
    return np.where(np.isfinite(moved), moved, np.resize(x, count))


def search(function, count, known=None):
    """Tries `count` operands from the samplers, then a tenth as many around the worst.

    `known` is a witness from an earlier search. Returns the worst error and its operands.
    """
    rng = np.random.default_rng(0)
    worst, witnesses = np.zeros(0), [raw(np.zeros(0))] * function.ufunc.nin

    def consider(arguments):
        nonlocal worst, witnesses
        found = np.concatenate([worst, errors(function, arguments)])
        order = np.argsort(-found, kind="stable")[:KEPT]
        worst = found[order]
        witnesses = [np.concatenate(both)[order] for both in zip(witnesses, arguments, strict=True)]

    if known:
        consider([np.array([x]) for x in known])
    batch = min(BATCH, count // len(function.samplers))
    for seed in range(-(-count // batch)):
        with np.errstate(all="ignore"):
            consider(function.samplers[seed % len(function.samplers)](1000 + 2 * seed, batch))
    for _ in range(20):
        consider([neighbours(rng, x, count // 200) for x in witnesses])
    return worst[0], [x[0] for x in witnesses]
