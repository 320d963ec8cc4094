"""Draws the worst relative error at each exponent of the result."""

import math

import numpy as np
from matplotlib.figure import Figure
from worst_errors import errors  # isort: split

from arithmetic_table import OPERATIONS
from function_table import FUNCTIONS, Function
from oracle import operands

EXPONENTS = range(-149, 126)
COUNT = 1500
BY_NAME = {f.c_name: f for f in [*FUNCTIONS, *(row[0] for row in OPERATIONS)]}


def near(exponent, seed):
    return operands(2 * (exponent + 1000) + seed, COUNT, exponent, exponent, signed=False)


# Operands whose exact result has about the exponent e.
AIMS = {
    "mul": lambda e: (near(e // 2, 0), near(e - e // 2, 1)),
    "div": lambda e: (near(e // 2, 0), near(e // 2 - e, 1)),
    "exp": lambda e: (np.log(near(0, e)) + e * math.log(2),),
}


def worst_at(name, exponent):
    known = BY_NAME[name]
    function = Function(known.ufunc, name, [], known.value, "u^2")
    return errors(function, AIMS[name](exponent), allowance=0).max() * 2.0**-48


def draw(path):
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    whole, normal = figure.subplots(1, 2)
    with np.errstate(all="ignore"):
        for name in AIMS:
            worst = np.array([worst_at(name, exponent) for exponent in EXPONENTS])
            whole.plot(EXPONENTS, -np.log2(worst), label=BY_NAME[name].ufunc.__name__)
            normal.plot(EXPONENTS[50:], worst[50:] * 2.0**48)
    whole.set(
        title="The whole range, with the taper", ylabel="correct bits, at worst", ylim=(0, 52)
    )
    normal.set(title="Above the taper", ylabel="worst relative error, in u²", ylim=(0, 4.2))
    for axes in (whole, normal):
        axes.set(xlabel="exponent of the result")
        axes.grid(alpha=0.3)
    whole.legend(loc="lower right")
    figure.savefig(path, dpi=100)
