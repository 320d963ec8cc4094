"""The results whose bits are promised, as digests. tests/digests holds what they must be.

Usage: python pinned.py GROUP, to print a group's file. Never change a line that is there.

The operands come from a hash and exact float32 steps, so no NumPy or platform can change them.
"""

import hashlib
import sys

import numpy as np
from oracle import SPECIAL_WORDS, raw, with_exceptions, words
from ufunc_table import UFUNCS, as_bytes, typed_for

from double32_dtype import double32, fast

COUNT = 3001
SUM_LENGTHS = [*range(1, 70), 100, 511, 512, 513, 530, 544, 545, 576, 577, 1024, 1025, 1050, 1500]
SUM_LENGTHS += [8191, 8192, 8193, 8200, 8704, 8705, 16_400, 20_011, 131_072, 131_073, 300_000]


def noise(label, count):
    data = hashlib.shake_128(label.encode()).digest(4 * count)
    return np.frombuffer(data, "<u4").astype(np.int64)


def full_width(label, count, least=-3, most=3):
    """Canonical pairs of either sign, with 24 random bits in each word."""

    def word(name, exponents):
        bits = noise(f"{label} {name}", count)
        digits = (2**23 + bits % 2**23) * np.where(bits >> 31, -1.0, 1.0)
        return np.ldexp(digits, (exponents - 23).astype(np.intc)).astype(np.float32)

    exponents = least + noise(f"{label} exponent", count) % (most - least + 1)
    hi, lo = word("hi", exponents), word("lo", exponents - 25 - noise(label, count) % 3)
    return raw(hi, np.where(hi + lo == hi, lo, np.float32(0)))


def mixed(label):
    """Operands near 1, of moderate size, of any size, and special."""
    kind = noise(f"{label} kind", COUNT) % 10
    special = raw(SPECIAL_WORDS[noise(label, COUNT) % len(SPECIAL_WORDS)])
    x = np.where(kind < 7, full_width(label, COUNT, -30, 30), full_width(label, COUNT, -149, 127))
    return np.where(kind == 9, special, np.where(kind < 5, full_width(label, COUNT, -4, 3), x))


def line(name, data, exceptions=()):
    return "; ".join([f"{name}: {hashlib.sha256(data).hexdigest()[:32]}", *sorted(exceptions)])


def elementwise():
    pairs = [mixed(label) for label in "xyz"]
    for ufunc in UFUNCS:
        arguments = typed_for(ufunc, pairs, noise("n", COUNT) % 600 - 300)
        results, exceptions = with_exceptions(ufunc, *arguments)
        yield line(ufunc.__name__, as_bytes(ufunc, results), exceptions)

    hi, lo = words(pairs[0])
    integers = (noise("upper", COUNT) << 32 | noise("lower", COUNT)) >> noise("n", COUNT) % 60
    for source in (hi.astype(np.float64) * 1.1 + lo, hi.copy(), integers, integers.astype("i4")):
        result, exceptions = with_exceptions(source.astype, double32)
        yield line(f"from {source.dtype}", result.tobytes(), exceptions)
    for dtype in ("float64", "float32", "float16", "bool"):
        result, exceptions = with_exceptions(pairs[0].astype, dtype)
        yield line(f"to {dtype}", result.tobytes(), exceptions)
    for dtype, most in [("int32", 30), ("int64", 62)]:
        yield line(f"to {dtype}", full_width("x", COUNT, -2, most).astype(dtype).tobytes())


def sums():
    terms = full_width("terms", max(SUM_LENGTHS) + 8)
    huge = np.ldexp(terms, 124)  # the steps of the tree overflow
    for length in SUM_LENGTHS:
        with np.errstate(over="ignore"):
            results = [
                add.reduce(x[start : start + length])
                for start in range(8)
                for add, x in [(np.add, terms), (fast.add, terms), (np.add, huge)]
            ]
        yield line(f"sums of {length}", np.array(results).tobytes())


def products():
    for inner in [1, 2, 3, 16, 17, 32, 33, 100, 512, 513, 1500, 8193]:
        a = full_width("a", 5 * inner).reshape(5, inner)
        b = full_width("b", inner * 37).reshape(inner, 37)
        with np.errstate(over="ignore"):
            results = [a @ b, a[0] @ b, np.vecdot(a, a), np.ldexp(a[:2], 123) @ b[:, :9]]
        yield line(f"products of {inner}", b"".join(x.tobytes() for x in results))
    yield line("dot", (full_width("a", 300_000) @ full_width("b", 300_000)).tobytes())


GROUPS = {"elementwise": elementwise, "sums": sums, "products": products}

if __name__ == "__main__":
    print(*GROUPS[sys.argv[1]](), sep="\n")
