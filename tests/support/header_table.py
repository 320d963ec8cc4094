"""The header's public functions, each with what NumPy computes for it.

A call reads the pairs x, y and z and gives a pair, so that one driver serves every target.
"""

import numpy as np
from oracle import everything, raw, show, words

import double32_dtype as d32
from double32_dtype import kernels
from double32_dtype._operations import OPERATIONS

GUARDED = [row for row in OPERATIONS.values() if "IN_KERNELS" not in row.properties]


def taking_pairs(output):
    rows = [row for row in GUARDED if set(row.inputs) == {"P"} and row.outputs == output]
    return {row.function.removeprefix("d32_"): row.ufunc for row in reversed(rows)}


PLAIN, PREDICATES = taking_pairs("P"), taking_pairs("B")


def call(name, ufunc):
    return f"d32_{name}({', '.join('xyz'[: ufunc.nin])})"


def on_operands(ufunc):
    return lambda *xyz: ufunc(*xyz[: ufunc.nin])


def hi(x):
    return words(x)[0]


def exact_step(kernel):
    """A bare step promises nothing, not even which NaN, once it overflows."""

    def expected(x, y, _):
        lead, error = kernel(hi(x), hi(y))
        return np.where(np.isfinite(error), raw(lead, error), raw(0))

    step = f"d32_{kernel.__name__}(x.hi, y.hi)"
    return f"d32_select(d32w_isfinite({step}.lo), {step}, d32_of(0.0f))", expected


CALLS = {name: (call(name, ufunc), on_operands(ufunc)) for name, ufunc in PLAIN.items()}
CALLS |= {
    name: (
        f"d32_select({call(name, ufunc)}, d32_of(1.0f), d32_of(0.0f))",
        lambda *xyz, f=ufunc: raw(f(*xyz[: f.nin])),
    )
    for name, ufunc in PREDICATES.items()
}
CALLS |= {
    "from_words": ("d32_from_words(x.hi, y.hi)", lambda x, y, _: d32.from_words(hi(x), hi(y))),
    "to_float": ("d32_from_float(d32_to_float(x))", lambda x, *_: raw(x.astype(np.float32))),
    "to_odd_hi": ("d32_from_float(d32_to_odd_hi(x))", lambda x, *_: raw(d32.to_odd_hi(x))),
    "sincos": (
        "d32_sub(d32_sincos(x).first, d32_sincos(x).second)",
        lambda x, *_: np.subtract(*d32.sincos(x)),
    ),
    "modf": ("d32_modf(x).first", lambda x, *_: np.modf(x)[0]),
    "frexp": (
        "d32_ldexp(d32_frexp(x).fraction, d32_frexp(y).exponent)",
        lambda x, y, _: np.ldexp(np.frexp(x)[0], np.frexp(y)[1]),
    ),
    "two_sum": exact_step(kernels.two_sum),
    "two_prod": exact_step(kernels.two_prod),
    # The caller's own product must be rounded before it goes in.
    "product": ("d32_add(d32_from_float(x.hi * y.hi), z)", lambda x, y, z: raw(hi(x) * hi(y)) + z),
}

OPERATOR_CALLS = {
    "operators": ("-(x + y) * z / +(x - z)", lambda x, y, z: -(x + y) * z / (x - z)),
    "assignments": ("(((x += y) -= 2) *= 0.5f) /= z", lambda x, y, z: (x + y - 2) * 0.5 / z),
    "numbers": ("16777217 * x - 1.5f / y", lambda x, y, _: 16777217 * x - 1.5 / y),
    "comparisons": (
        "d32_from_float((x < y) + 2 * (x <= 1) + 4 * (0.5f > y) "
        "+ 8 * (x >= z) + 16 * (x == z) + 32 * (x != 0))",
        lambda x, y, z: raw(
            (x < y) + 2 * (x <= 1) + 4 * (y < 0.5) + 8 * (x >= z) + 16 * (x == z) + 32 * (x != 0)
        ),
    ),
}

COUNT = 100_000
FULL_RANGE = [everything(seed, COUNT) for seed in range(3)]


def switch(calls):
    """A function `apply(which, x, y, z)`, in text that every target can read."""
    cases = "".join(f"    case {i}: return {text};\n" for i, (text, _) in enumerate(calls.values()))
    body = f"{{\n    switch (which) {{\n{cases}    }}\n    return x;\n}}\n"
    return f"D32_FN d32 apply(int which, d32 x, d32 y, d32 z)\n{body}"


def mismatches(calls, operands, run):
    """Compares run(which) with NumPy bit for bit; describes each call's first difference."""
    found = {}
    for which, (name, (_, expected)) in enumerate(calls.items()):
        with np.errstate(all="ignore"):
            want = expected(*operands)
        got = run(which)
        wrong = np.flatnonzero(got.view(np.uint64) != want.view(np.uint64))
        if wrong.size:
            found[name] = (wrong.size, *(show(v[wrong[0]]) for v in (*operands, got, want)))
    return found
