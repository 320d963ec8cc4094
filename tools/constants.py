"""Writes the constants, tables and polynomials of the elementary functions, and powers of ten.

Usage: python tools/constants.py
"""

from pathlib import Path

import mpmath
from mpmath import mpf

ROOT = Path(__file__).parents[1]
MATH = ROOT / "src/double32_dtype/include/double32/math"

HEADER = """\
/* The constants of {name}.h. Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_{upper}_CONSTANTS_H
#define D32_MATH_{upper}_CONSTANTS_H

#include "../core/triple.h"
#include "series.h"

/* clang-format off */

{body}
/* clang-format on */

#endif
"""

POWERS_OF_TEN = """\
/* Made by tools/constants.py: change that, not this. */
#ifndef PATHS_POWERS_OF_TEN_H
#define PATHS_POWERS_OF_TEN_H

#define LEAST_POWER_OF_TEN ({least})
#define POWERS_OF_TEN {count}

/* clang-format off */

/* Each power as the nearest float64, and what that leaves. */
static const double powers_of_ten[POWERS_OF_TEN][2] = {{
{rows}
}};

/* clang-format on */

#endif
"""


def to_grid(value, grid):
    return mpmath.nint(value / grid) * grid


def to_words(value, count, grids=()):
    """Float32 words whose sum is close to the value. The first ones are multiples of `grids`."""
    words = []
    for i in range(count):
        with mpmath.workprec(24):
            word = +value
        words.append(to_grid(value, grids[i]) if i < len(grids) else word)
        value -= words[-1]
    return words


def literal(word):
    if word == 0:
        return "0.0f"
    digits, exponent = float(word).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{int(exponent)}f"


def constant(name, comment, value, grids=()):
    words = ", ".join(map(literal, to_words(value, 3, grids)))
    body = f"{{\n    return d32t_constant({words});\n}}\n"
    return f"/* {comment} */\nD32_FN d32_triple d32_{name}(void)\n{body}"


def column(name, words):
    rows = [", ".join(map(literal, words[i : i + 4])) for i in range(0, 32, 4)]
    values = ", \\\n    ".join(rows)
    return (
        f"#define D32_{name.upper()} \\\n    {values}\nD32_TABLE(d32_{name}, D32_{name.upper()});\n"
    )


def word_table(name, comment, words):
    return f"/* {comment} */\n" + column(name, words)


def triple_table(name, comment, values, grids=()):
    columns = zip(*(to_words(value, 3, grids) for value in values), strict=True)
    lookups = (",\n" + " " * 21).join(f"D32_LOOKUP(d32_{name}_{i}, j)" for i in range(3))
    return (
        "".join(column(f"{name}_{i}", words) for i, words in enumerate(columns))
        + f"\n/* {comment} */\nD32_FN d32_triple d32_{name}(d32i j)\n"
        + f"{{\n    return d32_terms({lookups});\n}}\n"
    )


def polynomial(name, comment, function, interval, pairs, singles):
    """A Chebyshev fit, whose first `pairs` coefficients are pairs and the rest single words."""
    nodes = mpmath.linspace(*interval, 400)[1:-1]
    fit = mpmath.taylor(chebyshev(function, interval, pairs + singles), 0, pairs + singles - 1)
    rounded = [to_words(c, 2 if i < pairs else 1) for i, c in enumerate(fit)]
    error = max(
        abs(sum(sum(words) * x**i for i, words in enumerate(rounded)) / function(x) - 1)
        for x in nodes
    )
    texts = [", ".join(map(literal, words)) for words in reversed(rounded)]
    lines = [f"d32w tail = d32w_of({texts[0]});"]
    lines += [f"tail = d32w_fma(tail, x.hi, d32w_of({text}));" for text in texts[1:singles]]
    lines += [f"d32 sum = d32_horner_start(tail, x, {texts[singles]});"]
    lines += [f"sum = d32_horner(sum, x, {text});" for text in texts[singles + 1 :]]
    ends = ", ".join(f"{float(end):.3g}" for end in interval)
    return (
        f"/* {comment} on [{ends}], to 2^{float(mpmath.log(error, 2)):.1f}. */\n"
        f"D32_FN d32 d32_{name}_polynomial(d32 x)\n{{\n    "
        + "\n    ".join([*lines, "return sum;"])
        + "\n}\n"
    )


def chebyshev(function, interval, count):
    """The polynomial that meets the function at the Chebyshev nodes."""
    middle, radius = sum(interval) / 2, (interval[1] - interval[0]) / 2
    nodes = [middle + radius * mpmath.cospi(mpf(2 * i + 1) / (2 * count)) for i in range(count)]
    values = [function(node) for node in nodes]
    return lambda x: sum(
        value * mpmath.fprod((x - other) / (node - other) for other in nodes if other != node)
        for node, value in zip(nodes, values, strict=True)
    )


def piece(function, knot, interval, counts):
    """The words of each coefficient of a polynomial in x - knot, and its relative error."""
    value = function(knot)
    # A fit of the slope leaves the value at the knot exact, which matters where that is zero.
    slope = chebyshev(lambda h: (function(knot + h) - value) / h, interval, len(counts) - 1)
    fit = [value, *mpmath.taylor(slope, 0, len(counts) - 2)]
    # Smaller words would add nothing, and could underflow in a shader.
    rounded = [to_words(to_grid(c, mpf(2) ** -66), n) for c, n in zip(fit, counts, strict=True)]
    error = max(
        abs(sum(sum(words) * h**i for i, words in enumerate(rounded)) / function(knot + h) - 1)
        for h in mpmath.linspace(*interval, 20)
    )
    return rounded, error


def piecewise(name, comment, function, pieces, pairs, singles):
    """A polynomial for each of 32 pieces, which are given as a knot and an interval around it.

    The first two coefficients are triples, the next `pairs` are pairs, and the rest single words.
    """
    counts = [3, 3] + [2] * pairs + [1] * singles
    with mpmath.workprec(160):
        fits, errors = zip(*(piece(function, *each, counts) for each in pieces), strict=True)
    names = [[f"{name}_c{i}_{word}" for word in range(n)] for i, n in enumerate(counts)]
    tables = "".join(
        column(table, [fit[i][word] for fit in fits])
        for i, row in enumerate(names)
        for word, table in enumerate(row)
    )
    value, slope, *rest = ([f"D32_LOOKUP(d32_{table}, j)" for table in row] for row in names)
    texts = [", ".join(row) for row in reversed(rest)]
    lines = [f"d32w tail = {texts[0]};"]
    lines += [f"tail = d32w_fma(tail, h.hi, {text});" for text in texts[1:singles]]
    lines += ["d32 sum = d32_word(tail);"]
    lines += [f"sum = d32_horner_any(sum, h, {text});" for text in texts[singles:]]
    for variable, row in ("slope", slope), ("value", value):
        lines += [f"d32_triple {variable} = d32_terms(" + (",\n" + " " * 33).join(row) + ");"]
    return (
        f"{tables}\n/* scale * {comment}, at h from the knot of piece j, "
        f"to 2^{float(mpmath.log(max(errors), 2)):.1f}. */\n"
        f"D32_FN d32_triple d32_{name}_piece(d32i j, d32 h, d32w scale)\n{{\n    "
        + "\n    ".join([*lines, "return d32_piece_sum(value, slope, sum, h, scale);"])
        + "\n}\n"
    )


def pieces_from(least, shift=0):
    """The pieces of d32_nearest_knot(x + shift), in the order of their indices."""
    knots = [(1 + mpf(i % 8) / 8) * mpf(2) ** (i // 8) for i in range(least - 1, least + 33)]
    reach = mpf("0.501")
    pieces = {
        (least + i + 127 * 8) % 32: (knot - shift, ((below - knot) * reach, (above - knot) * reach))
        for i, (below, knot, above) in enumerate(zip(knots, knots[1:], knots[2:], strict=False))
    }
    return [pieces[j] for j in range(32)]


def odd_remainder(function):
    """(f(r) - r) / r^3, as a function of r^2."""
    return lambda z: (function(mpmath.sqrt(z)) / mpmath.sqrt(z) - 1) / z


def exp_constants():
    radius = mpf("0.502") * mpmath.ln2 / 32
    powers = [2 ** (mpf(j) / 32) for j in range(32)]
    yield constant("ln2", "log(2)", +mpmath.ln2)
    yield constant("ln10", "log(10)", +mpmath.ln10)
    yield triple_table("exp2_table", "2^(j / 32), for j modulo 32.", powers)
    yield polynomial(
        "expm1",
        "(expm1(x) - x) / x^2",
        lambda x: (mpmath.expm1(x) - x) / x**2,
        (-radius, radius),
        3,
        3,
    )


def log_inverse(j):
    """A short c near 1 / m, so that m c - 1 is exact over interval j; and the most that is."""
    ends = [1 + step / (64 if step < 0 else 32) for step in (j - mpf(19.5), j - mpf(18.5))]
    ulp = mpf(2) ** (-24 if ends[0] < 1 else -23)
    choices = []
    for grid in (mpf(2) ** -bits for bits in (5, 6, 7)):
        inverse = to_grid(2 / sum(ends), grid) if j != 19 else mpf(1)
        reach = max(abs(end * inverse - 1) for end in ends)
        if reach <= 2**24 * ulp * grid:
            choices.append((reach, inverse))
    return min(choices)


def log_constants():
    reaches, inverses = zip(*map(log_inverse, range(32)), strict=True)
    interval = (-max(reaches) * mpf("1.001"), max(reaches) * mpf("1.001"))
    logs = [-mpmath.log(inverse) for inverse in inverses]
    grids = (mpf(2) ** -16, mpf(2) ** -33)
    yield constant("log2_e", "1 / log(2)", 1 / mpmath.ln2)
    yield constant("log10_e", "1 / log(10)", 1 / mpmath.ln10)
    yield constant(
        "ln2_aligned", "log(2), led by multiples of 2^-16 and 2^-33.", +mpmath.ln2, grids
    )
    yield word_table("log_inverses", "c: short, and near 1 / m on each interval of m.", inverses)
    yield triple_table("log_table", "-log(c)", logs)
    yield triple_table("log_table_aligned", "-log(c), aligned like d32_ln2_aligned.", logs, grids)
    yield polynomial(
        "log1p", "(log1p(x) - x) / x^2", lambda x: (mpmath.log1p(x) - x) / x**2, interval, 4, 4
    )
    yield polynomial(
        "log1p_cubic",
        "(log1p(x) - x + x^2 / 2) / x^3",
        lambda x: (mpmath.log1p(x) - x + x**2 / 2) / x**3,
        interval,
        4,
        4,
    )


def balanced_digits(value, count):
    digits = []
    for _ in range(count):
        digits.append(mpmath.nint(value))
        value = (value - digits[-1]) * 4096
    return digits


def trig_constants():
    interval = (0, (mpf("0.54") * mpmath.pi / 32) ** 2)
    digits = balanced_digits(1 / (2 * mpmath.pi), 32)
    yield constant("pi", "pi", +mpmath.pi)
    yield constant("radians_per_degree", "pi / 180", mpmath.pi / 180)
    yield constant("degrees_per_radian", "180 / pi", 180 / mpmath.pi)
    yield word_table("turn_digits", "1 / (2 pi) in base 4096, with digits of either sign.", digits)
    yield triple_table(
        "sin_table",
        "sin(j pi / 32), for j modulo 32.",
        [mpmath.sinpi(mpf(j) / 32) for j in range(32)],
    )
    yield triple_table(
        "cos_table",
        "cos(j pi / 32), for j modulo 32.",
        [mpmath.cospi(mpf(j) / 32) for j in range(32)],
    )
    yield polynomial(
        "sin", "(sin(r) - r) / r^3, for x = r^2", odd_remainder(mpmath.sin), interval, 2, 2
    )
    yield polynomial(
        "cos",
        "(cos(r) - 1) / r^2, for x = r^2",
        lambda z: (mpmath.cos(mpmath.sqrt(z)) - 1) / z,
        interval,
        2,
        2,
    )
    yield polynomial(
        "tan", "(tan(r) - r) / r^3, for x = r^2", odd_remainder(mpmath.tan), interval, 2, 3
    )


def atan_constants():
    interval = (0, (mpf("1.02") / 64) ** 2)
    yield triple_table("atan_table", "atan(j / 32)", [mpmath.atan(mpf(j) / 32) for j in range(32)])
    yield polynomial(
        "atan", "(atan(r) - r) / r^3, for x = r^2", odd_remainder(mpmath.atan), interval, 2, 2
    )


def erf_constants():
    width = mpf(3) / 16
    evenly = [(j * width, (-width * mpf("0.501"), width * mpf("0.501"))) for j in range(32)]
    yield constant("sqrt_half", "1 / sqrt(2)", mpmath.sqrt(0.5))
    yield piecewise("erf", "erf(x)", mpmath.erf, evenly, 5, 4)
    yield piecewise(
        "erfcx",
        "exp(x^2) erfc(x)",
        lambda x: mpmath.exp(x * x) * mpmath.erfc(x),
        pieces_from(0, shift=1),
        5,
        4,
    )


def stirling_remainder(x):
    return mpmath.loggamma(x) - (x - 0.5) * mpmath.log(x) + x - mpmath.log(2 * mpmath.pi) / 2


def gamma_constants():
    yield constant("stirling_constant", "(log(2 pi) - 1) / 2", (mpmath.log(2 * mpmath.pi) - 1) / 2)
    yield piecewise("gammaln", "log(gamma(x))", mpmath.loggamma, pieces_from(-4), 6, 5)
    yield polynomial(
        "stirling",
        "z times the sum of Stirling's series, for x = 1 / z^2",
        lambda x: stirling_remainder(1 / mpmath.sqrt(x)) / mpmath.sqrt(x),
        (0, 1 / mpf("11.49") ** 2),
        2,
        3,
    )


def butterflies_constants():
    for radix in (3, 5, 7):
        for j in range(1, radix // 2 + 1):
            for name, function in ("cos", mpmath.cospi), ("sin", mpmath.sinpi):
                value = function(mpf(2 * j) / radix)
                if abs(value + 0.5) < 2**-400:
                    continue  # the butterfly halves instead
                high, low = (f"d32w_of({literal(word)})" for word in to_words(value, 2))
                yield (
                    f"/* {name}({2 * j} pi / {radix}) */\n"
                    f"D32_FN d32 d32_{name}_{j}_of_{radix}(void)\n"
                    f"{{\n    return d32_pair({high}, {low});\n}}\n"
                )


FAMILIES = {
    "exp": exp_constants,
    "log": log_constants,
    "trig": trig_constants,
    "inverse_trig": atan_constants,
    "erf": erf_constants,
    "gamma": gamma_constants,
    "butterflies": butterflies_constants,
}


def powers_of_ten():
    """These are the 12th digits of the values from 1e-45 to 1e38."""
    exponents = range(-45 - 11, 38 - 11 + 1)
    rests = {n: float(mpf(10) ** n - float(f"1e{n}")) for n in exponents}
    cells = [f"{{1e{n}, {literal(rest)[:-1]}}}," for n, rest in rests.items()]
    rows = "\n".join("    " + " ".join(cells[i : i + 2]) for i in range(0, len(cells), 2))
    return POWERS_OF_TEN.format(least=exponents[0], count=len(exponents), rows=rows)


def headers():
    """The text of each header, by its path."""
    with mpmath.workprec(500):
        return {ROOT / "csrc/paths/powers_of_ten.h": powers_of_ten()} | {
            MATH / f"{name}_constants.h": HEADER.format(
                name=name, upper=name.upper(), body="\n".join(parts())
            )
            for name, parts in FAMILIES.items()
        }


if __name__ == "__main__":
    for path, text in headers().items():
        path.write_text(text)
