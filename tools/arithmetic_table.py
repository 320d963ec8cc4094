"""The arithmetic that tools/accuracy.py measures, with the bound that each operation states."""

import numpy as np
from function_table import ANY, PLANE, POSITIVE, Function, alike, both, sized
from oracle import close_to, negated, operands, raw, words

import double32_dtype as d32
from double32_dtype import fast, kernels


def next_to_ties(seed, count):
    hi = words(operands(seed, count, -10, 10, signed=False))[0]
    return d32.from_words(hi, np.spacing(hi) / 2) + hi * operands(seed + 7, count, -55, -46)


def quotients_next_to_ties(seed, count):
    y = operands(seed + 1, count, -10, 10)
    return next_to_ties(seed, count) * y, y


def squares_next_to_ties(seed, count):
    return (np.square(next_to_ties(seed, count)),)


def fma_operands(least, most):
    def sample(seed, count):
        x, y, z = (operands(seed + i, count, least, most) for i in range(3))
        product = np.where(np.isfinite(x * y), x * y, raw(1))
        return x, y, np.where(np.arange(count) % 2, z, negated(close_to(seed, product)))

    return sample


def larger_term(_, x, y, z):
    x, y, z = (v.astype(np.float32).astype(float) for v in (x, y, z))
    return np.maximum(abs(x * y), abs(z))


def operation(ufunc, samplers, value, bound, status, unit="ulp48", scale=None):
    return Function(ufunc, samplers, value, unit, scale), bound, status


def add(_, x, y):
    return x + y


def multiply(_, x, y):
    return x * y


def divide(_, x, y):
    return x / y


def invert(_, y):
    return 1 / y


def root(library, x):
    return library.sqrt(x)


SUMS = [*PLANE, alike(-149, 127, -1), both(sized(-1, 0), sized(-1, 0))]
PRODUCTS = [both(ANY, ANY), both(sized(0, 0), sized(0, 0))]
WINDOW = [both(sized(-30, 30), sized(-30, 30)), quotients_next_to_ties]
ROOTS = [sized(-30, 30, False), squares_next_to_ties]
FMA = [fma_operands(-149, 127), fma_operands(-2, 2)]

OPERATIONS = [
    operation(np.add, SUMS, add, "3u² / (1 − 4u)", "proven [1]", "u^2"),
    operation(np.multiply, PRODUCTS, multiply, "4u²", "proven [2], and below", "u^2"),
    operation(np.divide, [*PRODUCTS, *WINDOW], divide, "0.26 ulp48", "measured"),
    operation(np.reciprocal, [ANY, sized(0, 0)], invert, "0.26 ulp48", "measured"),
    operation(np.sqrt, [POSITIVE, *ROOTS], root, "0.26 ulp48", "measured"),
    operation(
        d32.fma,
        FMA,
        lambda m, *xyz: m.fma(*xyz),
        "2u² (1 + 80u) M",
        "derived below",
        "u^2",
        larger_term,
    ),
    operation(
        fast.add,
        SUMS,
        add,
        "3u² (1 + 4u) S",
        "derived below",
        "u^2",
        lambda _, x, y: abs(x) + abs(y),
    ),
    operation(fast.multiply, PRODUCTS, multiply, "5u²", "proven [2], and below", "u^2"),
    operation(kernels.mul_dd_fast, WINDOW, multiply, "5u²", "proven [2]", "u^2"),
    operation(kernels.div_dd, WINDOW, divide, "", "measured"),
    operation(kernels.div_dd_refined, WINDOW, divide, "", "measured"),
    operation(kernels.div_dd_nearest, WINDOW, divide, "", "measured"),
    operation(kernels.inv_dd, [sized(-30, 30)], invert, "", "measured"),
    operation(kernels.sqrt_dd, ROOTS, root, "", "measured"),
    operation(kernels.sqrt_dd_nearest, ROOTS, root, "", "measured"),
]


def split_rows(count=2 * 10**6):
    """Compares Dekker's product with the exact one, in integers, for each split constant."""
    a, b = np.random.default_rng(0).integers(2**23, 2**24, (2, count))
    for s in (11, 12, 13, 14):
        hi, lo = kernels.two_prod_dekker(a.astype("f4"), b.astype("f4"), 2**s + 1)
        wrong = np.sum(hi.astype(np.int64) + lo.astype(np.int64) != a * b)
        yield f"| {2**s + 1} | {24 - s} and {s - 1} | {wrong:,} |"
