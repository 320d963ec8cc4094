"""The rows of ratios.py. Each builds, for a dtype, the call to be timed."""

import timeit
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

import numpy as np
import whole_programs

import double32_dtype as d32
from double32_dtype._operations import ufuncs_with

CACHED = 16_384
LARGE = 8_000_000


@dataclass
class Case:
    name: str
    build: Callable
    target: float | None = None  # on AVX-512; twice as much on narrower vectors
    for_peers: bool = True


def uniform(dtype, shape, low=0.5, high=2.0, seed=0):
    return np.random.default_rng(seed).uniform(low, high, shape).astype(dtype)


def elementwise(ufunc, size=CACHED, stride=1, ranges=((0.5, 2.0), (0.5, 2.0)), tenth=None):
    """`tenth` replaces a random tenth of the first operand."""

    def build(dtype):
        operands = [
            uniform(dtype, size * stride, *ranges[i], seed=i)[::stride] for i in range(ufunc.nin)
        ]
        if tenth is not None:
            operands[0][np.random.default_rng(2).random(size) < 0.1] = tenth
        out = np.repeat(ufunc(*operands), stride)[::stride]
        return partial(ufunc, *operands, out=out)

    return build


def times_python_float(dtype):
    x = uniform(dtype, CACHED)
    return partial(np.multiply, x, 0.1, out=np.empty_like(x))


def decaying(ufunc):
    """From 1 down to 2^-125. A second operand is a copy for a product, and near 1 otherwise."""

    def build(dtype):
        x = np.exp(-uniform(np.float64, CACHED, 0, 87)).astype(dtype)
        y = x.copy() if ufunc is np.multiply else uniform(dtype, CACHED, seed=1)
        return partial(ufunc, *(x, y)[: ufunc.nin], out=np.empty_like(x))

    return build


def call(function, *shapes):
    return lambda dtype: partial(
        function, *(uniform(dtype, shape, seed=i) for i, shape in enumerate(shapes))
    )


def less_than(other):
    return lambda dtype: partial(np.less, uniform(dtype, CACHED), uniform(other, CACHED, seed=1))


def cast(inward):
    """The baseline is the cast between float64 and float32."""

    def build(dtype):
        wide = uniform(np.float64, CACHED)
        other = wide.astype(np.float32 if dtype == np.float64 else dtype)
        return partial(np.copyto, *((other, wide) if inward else (wide, other)), casting="unsafe")

    return build


FOUR = (np.add, np.subtract, np.multiply, np.divide)

ARITHMETIC = [
    *[Case(ufunc.__name__, elementwise(ufunc), 1.5) for ufunc in FOUR],
    Case("sqrt", elementwise(np.sqrt), 0.5),
    *[Case(f"{ufunc.__name__}, 8,000,000", elementwise(ufunc, LARGE), 1.15) for ufunc in FOUR],
    Case("sqrt, 8,000,000", elementwise(np.sqrt, LARGE), 0.7),
    Case("times a Python float", times_python_float, 2),
    Case("less", elementwise(np.less), 2),
    Case("equal", elementwise(np.equal), 2),
    *[Case(f"{ufunc.__name__}, stride 2", elementwise(ufunc, stride=2), 2.5) for ufunc in FOUR],
    Case("multiply, 10% zeros", elementwise(np.multiply, tenth=0.0), 1.5),
    Case("multiply, 10% NaN", elementwise(np.multiply, tenth=np.nan), 4),
    Case("divide, 10% NaN", elementwise(np.divide, tenth=np.nan)),
    *[
        Case(f"{ufunc.__name__}, decaying to zero", decaying(ufunc))
        for ufunc in (np.multiply, np.divide, np.square, np.sqrt)
    ],
    Case("x ** 0.5", call(lambda x: x**0.5, CACHED)),
    Case("add, 10 elements", elementwise(np.add, 10)),
]

CASTS = [
    Case("cast from float64", cast(inward=True), 3),
    Case("cast to float64", cast(inward=False), 3),
    Case("cast from int64", lambda dtype: partial(np.arange(CACHED).astype, dtype)),
    Case("arange", lambda dtype: partial(np.arange, CACHED, dtype=dtype), for_peers=False),
    *[
        Case(f"cast to {name}", call(methodcaller("astype", name), CACHED))
        for name in ("int64", "float16", "bool")
    ],
    Case("less than float64", less_than(np.float64)),
    Case("less than int64", less_than(np.int64)),
]

WIDE, UNIT, POSITIVE = (-10, 10), (-1, 1), (0.01, 100)
FIRST_RANGES = dict.fromkeys(["log", "log2", "log10", "log1p", "power"], POSITIVE)
FIRST_RANGES |= dict.fromkeys(["arcsin", "arccos", "arctanh"], UNIT) | {"arccosh": (1, 100)}
FUNCTIONS = [
    Case(name, elementwise(getattr(np, name), ranges=(FIRST_RANGES.get(name, WIDE), WIDE)), 4)
    for name in ufuncs_with("ELEMENTARY")
    if hasattr(np, name)
]


def own_function(name, in_float64):
    def build(dtype):
        x = uniform(dtype, CACHED)
        if dtype == np.float64:
            return partial(in_float64, x, np.empty_like(x))
        ufunc = getattr(d32, name)
        return partial(ufunc, x, out=tuple(np.empty_like(x) for _ in range(ufunc.nout)))

    return Case(name, build, 4, for_peers=False)


OWN_FUNCTIONS = [
    own_function("exp10", lambda x, out: np.power(10, x, out=out)),
    own_function("rsqrt", lambda x, out: np.reciprocal(np.sqrt(x, out=out), out=out)),
    own_function("sincos", lambda x, out: (np.sin(x, out=out), np.cos(x, out=out))),
    Case("sin, of about 10^20", elementwise(np.sin, ranges=[(1e19, 1e21)])),
]


def sum_of_float32(size):
    return lambda dtype: partial(np.sum, uniform(np.float32, size), dtype=dtype.type)


def add_at(dtype):
    places = np.random.default_rng(0).integers(0, 1000, CACHED)
    return partial(np.add.at, np.zeros(1000, dtype), places, uniform(dtype, CACHED))


def by_segments(ufunc, length):
    return partial(ufunc.reduceat, indices=np.arange(0, CACHED, length))


def with_infinities(a, b):
    a[:, 7] = np.inf
    return a @ b


SQUARE = (512, 512)
REDUCTIONS = [
    Case("sum", call(np.sum, CACHED), 1.2),
    Case("sum, 8,000,000", call(np.sum, LARGE), 1.0),
    Case("sum of float32", sum_of_float32(CACHED), 1.5),
    Case("sum of float32, 8,000,000", sum_of_float32(LARGE), 1.5),
    Case("sum, rows of 10", call(partial(np.sum, axis=1), (1000, 10))),
    Case("sum over axis 0", call(partial(np.sum, axis=0), (128, 128))),
    Case("sum, 8 columns", call(partial(np.sum, axis=0), (2048, 8))),
    Case("max, rows of 100", call(partial(np.max, axis=1), (160, 100))),
    *[
        Case(f"{ufunc.__name__}.reduceat, by 10", call(by_segments(ufunc, 10), CACHED))
        for ufunc in (np.add, np.maximum)
    ],
    Case("prod", lambda dtype: partial(np.prod, uniform(dtype, CACHED, 0.99, 1.01))),
    Case("cumsum", call(np.cumsum, CACHED)),
    *[Case(f.__name__ + ", 10^6", call(f, 10**6), 2.5) for f in (np.max, np.argmax)],
    *[Case(f.__name__ + ", 10^6", call(f, 10**6), 3) for f in (np.sort, np.argsort)],
    Case("argmax, rows of 3", call(partial(np.argmax, axis=1), (10_000, 3))),
    Case("np.add.at", add_at, for_peers=False),
    Case("median, 10^6", call(np.median, 10**6)),
    Case("partition, 10^6", call(partial(np.partition, kth=1000), 10**6)),
]
PRODUCTS = [
    Case("dot", call(np.dot, CACHED, CACHED), 2.5),
    Case("dot, 8,000,000", call(np.dot, LARGE, LARGE), 1.3),
    Case("a @ b, 512 x 512", call(np.matmul, SQUARE, SQUARE), 4),
    Case("a.T @ b", call(lambda a, b: a.T @ b, SQUARE, SQUARE), 4, for_peers=False),
    Case("a @ b.T", call(lambda a, b: a @ b.T, SQUARE, SQUARE), 4, for_peers=False),
    Case("a @ a.T", call(lambda a: a @ a.T, SQUARE), for_peers=False),
    Case("a @ b, with a column of inf", call(with_infinities, SQUARE, SQUARE), for_peers=False),
    Case("a @ vector", call(np.matmul, SQUARE, 512), 4),
    Case("a.T @ vector", call(lambda a, v: a.T @ v, SQUARE, 512), 4),
    Case("w.T @ w, 20,000 x 8", call(lambda w: w.T @ w, (20_000, 8))),
    Case("10,000 x 3 @ 3 x 3", call(np.matmul, (10_000, 3), (3, 3))),
    Case("np.dot(a, b)", call(np.dot, SQUARE, SQUARE), for_peers=False),
    Case("np.dot(a, b.T)", call(lambda a, b: np.dot(a, b.T), SQUARE, SQUARE), for_peers=False),
    Case("stack of 3 x 3", call(np.matmul, (1000, 3, 3), (1000, 3, 3)), for_peers=False),
    Case("convolve, 5 taps", call(np.convolve, CACHED, 5)),
]


def program(function, size):
    return lambda dtype: function(dtype, size)


PROGRAMS = [
    Case("n-body step, 300 bodies", program(whole_programs.n_body_step, 300)),
    Case("conjugate gradients, 400 x 400", program(whole_programs.conjugate_gradients, 400)),
    Case("stencil, 300 x 300", program(whole_programs.stencil, 300)),
]


def on_scalars(statement):
    def build(dtype):
        names = {"np": np, "x": dtype.type(1.1), "y": dtype.type(2.3)}
        return partial(timeit.Timer(statement, globals=names).timeit, 1000)

    return build


def to_text(dtype):
    return partial(uniform(dtype, 1000).astype, str)


def from_text(dtype):
    return partial(uniform(dtype, 1000).astype(str).astype, dtype)


OTHERS = [
    Case("x + y, 1,000 scalars", on_scalars("x + y"), 2),
    Case("np.exp(x), 1,000 scalars", on_scalars("np.exp(x)")),
    Case("to text, 1,000", to_text, 10),
    Case("from text, 1,000", from_text, 10),
    Case("floor", elementwise(np.floor)),
    Case("remainder", elementwise(np.remainder)),
]

GROUPS = {
    "arithmetic": ARITHMETIC,
    "casts": CASTS,
    "functions": FUNCTIONS,
    "other functions": OWN_FUNCTIONS,
    "reductions": REDUCTIONS,
    "products": PRODUCTS,
    "scalars, text, rounding": OTHERS,
    "programs": PROGRAMS,
}
