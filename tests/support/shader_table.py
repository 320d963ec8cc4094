"""The promises of docs/shaders.md, and the operands that they are tried on."""

import functools
import re

import numpy as np
from header_table import CALLS
from oracle import everything, operands, raw, show, words

from double32_dtype import double32

# The one left out does float arithmetic of its own, which a faulty device may change.
SHADER_CALLS = {name: row for name, row in CALLS.items() if name != "product"}
EXPONENTIAL = ("exp", "exp2", "exp10", "expm1", "sinh", "cosh", "tanh", "logaddexp", "logaddexp2")
GAUSSIAN = ("erfc", "ndtr")
OWN_RANGE = ("pow", "atan2", "log", "sqrt", *GAUSSIAN)
COUNT = 20_000


def in_range(name, count=COUNT, flushing=True):
    """x, y and z in the range where the bits are promised on any device."""

    def up_to(seed, most, least=-20):
        hi, lo = words(operands(seed, count, least, most))
        return raw(hi, np.where(abs(lo) < abs(hi) * 2.0**-40, 0, lo))

    if name == "atan2" and flushing:
        return [up_to(0, 19, -12), up_to(1, 11), up_to(2, 19)]
    most = 1 if name in GAUSSIAN else 2 if name in EXPONENTIAL else 19
    return [up_to(0, most), up_to(1, 0 if name == "pow" else most), up_to(2, most)]


def ordinary(name):
    """Operands in 2^+-12, rounded from float64, and in the function's domain."""
    rng = np.random.default_rng(7)
    signs = 1 if name in ("log", "sqrt") else rng.choice([-1, 1], (3, COUNT))
    return list((signs * 2 ** rng.uniform(-12, 12, (3, COUNT))).astype(double32))


def all_operands(name):
    """Three sets, end to end: in the range, ordinary, and of every size with special values."""
    return operands_like("exp" if name in EXPONENTIAL else name if name in OWN_RANGE else "add")


@functools.cache
def operands_like(name):
    full_range = [everything(seed, COUNT) for seed in range(3)]
    return [np.concatenate(x) for x in zip(in_range(name), ordinary(name), full_range, strict=True)]


def names_in(name):
    return re.findall(r"d32w?_\w+", SHADER_CALLS[name][0])


def admitted(name):
    """The call, with each operand that it reads passed through d32_admit."""
    return re.sub(r"\b([xyz])\b", r"d32_admit(\1)", SHADER_CALLS[name][0])


def broken_promises(name, got, doubt, exact=False):
    """Judges results for all_operands(name), and describes the first failure of each promise."""
    arguments = all_operands(name)
    with np.errstate(all="ignore"):
        want = SHADER_CALLS[name][1](*arguments)
    differs = got.view(np.uint64) != want.view(np.uint64)
    failures = {
        "differs in the range": differs & (np.arange(len(got)) < COUNT),
        "differs without doubt": differs & (doubt == 0),
        "is not exact": (differs | (doubt != 0)) & exact,
    }
    return {
        f"{name} {promise}": (where.sum(), *(show(v[where][0]) for v in (*arguments, got, want)))
        for promise, where in failures.items()
        if where.any()
    }


def ordinary_share(doubt):
    return np.mean(doubt[COUNT : 2 * COUNT] != 0)
