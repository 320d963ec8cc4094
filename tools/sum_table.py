"""The rows of docs/accuracy.md for sums and products of many terms, against exact integers."""

from operator import mul

import numpy as np
from oracle import QUANTUM, U, exact, words

from double32_dtype import double32, fast


def quanta(x):
    hi, lo = (map(int, np.ldexp(word.astype(float), 149)) for word in words(double32(x)))
    return map(sum, zip(hi, lo, strict=True))


def error(got, truth):
    return float(abs(exact(got) / truth - 1) / U**2)


def of_sum(add_up, dtype):
    def measure(x, _):
        x = x.astype(dtype)
        total = next(quanta(x[:1])) * len(x) if (x == x[0]).all() else sum(quanta(x))
        return error(add_up(x), total * QUANTUM)

    return measure


def of_product(multiply):
    def measure(x, y):
        x, y = double32(x), double32(y)
        total = sum(map(mul, quanta(x), quanta(y)))
        return error(multiply(x, y), total * QUANTUM**2)

    return measure


def by_matmul(x, y):
    return (np.tile(x, (4, 1)) @ np.tile(y, (4, 1)).T)[0, 0]


# Name, length, number of trials, and the error of one trial.
CALLS = [
    ("`sum`", 10**7, 5, of_sum(np.sum, double32)),
    ("`sum` of float32, in chunks", 10**7, 5, of_sum(lambda x: x.sum(dtype=double32), "f4")),
    ("`fast.add.reduce`", 10**7, 5, of_sum(fast.add.reduce, double32)),
    ("`cumsum`, last element", 10**4, 200, of_sum(lambda x: x.cumsum()[-1], double32)),
    ("`dot`", 500, 1000, of_product(np.dot)),
    ("`dot`", 300_000, 20, of_product(np.dot)),
    ("`matmul`", 4096, 1000, of_product(by_matmul)),
]


def sum_rows():
    rng = np.random.default_rng(0)
    for name, length, trials, measure in CALLS:
        varied = [measure(*rng.uniform(0, 1, (2, length))) for _ in range(trials)]
        constants = [(0.01, 0.01), *rng.uniform(0, 1, (trials - 1, 2))]
        constant = [measure(np.full(length, a), np.full(length, b)) for a, b in constants]
        yield f"| {name} | {length:,} | {trials:,} | {max(varied):.1f} | {max(constant):.1f} |"
