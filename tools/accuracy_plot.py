"""Draws the worst relative error at each exponent of the result."""

import numpy as np
from matplotlib.figure import Figure
from worst_errors import errors  # isort: split

from arithmetic_table import OPERATIONS
from function_table import FUNCTIONS, Function
from oracle import operands

EXPONENTS = np.arange(-149, 127)
COUNT = 1500
BY_NAME = {f.c_name: f for f in [*FUNCTIONS, *(row[0] for row in OPERATIONS)]}

# Operands that give a result near each target.
AIMS = {
    "mul": lambda target, other: (target / other, other),
    "div": lambda target, other: (target * other, other),
    "exp": lambda target, _: (np.log(abs(target)),),
}


def worst_at(name, exponent):
    known = BY_NAME[name]
    function = Function(known.ufunc, name, [], known.value, "u^2")
    arguments = AIMS[name](operands(1, COUNT, exponent, exponent), operands(2, COUNT, -1, -1))
    return errors(function, arguments, allowance=0).max() * 2.0**-48


def draw(path):
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    whole, normal = figure.subplots(1, 2)
    with np.errstate(all="ignore"):
        for name in AIMS:
            worst = np.array([worst_at(name, exponent) for exponent in EXPONENTS])
            whole.plot(EXPONENTS, -np.log2(worst), label=BY_NAME[name].ufunc.__name__)
            normal.plot(EXPONENTS[45:], worst[45:] * 2.0**48)
    whole.set(
        title="The whole range, with the taper", ylabel="correct bits, at worst", ylim=(0, 52)
    )
    normal.set(title="Above the taper", ylabel="worst relative error, in u²", ylim=(0, 4.2))
    for axes in (whole, normal):
        axes.set(xlabel="exponent of the result")
        axes.grid(alpha=0.3)
    whole.legend(loc="lower right")
    figure.savefig(path, dpi=100)
