"""The elementary functions: bounds, witnesses, exact results and special values."""

import itertools
import math
import re
import runpy
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from function_table import FUNCTIONS, next_to_multiples_of_half_pi
from oracle import (
    SPECIAL_WORDS,
    assert_canonical,
    assert_same,
    assert_within,
    everything,
    exact,
    nearest,
    operands,
    raw,
    ulp48,
    with_exceptions,
    words,
)
from programs import ROOT

import double32_dtype as d32
from double32_dtype import double32
from double32_dtype._operations import ufuncs_with

MATH = Path(d32.get_include()) / "double32" / "math"
HEADERS = "".join(path.read_text() for path in MATH.glob("*.h"))
every_function = pytest.mark.parametrize("function", FUNCTIONS, ids=lambda f: f.c_name)


def as_fraction(value):
    """Anything far outside the range is as good as another."""
    size = min(max(abs(value), mpmath.mpf(2) ** -400), mpmath.mpf(2) ** 200) if value else value
    return int(mpmath.sign(value)) * Fraction(int(mpmath.ldexp(size, 800)), 2**800)


def check(function, arguments, limit=1):
    """Checks the operands that lie in the function's domain, and returns how many did."""
    with mpmath.workprec(400):
        rows = zip(*(d32.reference(x) for x in arguments), strict=True)
        values = [function.exact(mpmath, *row) if all(row) else mpmath.nan for row in rows]
        inside = [isinstance(v, mpmath.mpf) and bool(mpmath.isfinite(v)) for v in values]
        truths = [as_fraction(v) for v in itertools.compress(values, inside)]
    arguments = [x[inside] for x in arguments]
    sizes = [abs(v) for v in truths]
    if function.scale:
        sizes = function.scale(*(np.array(v) for v in (sizes, *map(exact, arguments))))
    with np.errstate(over="ignore"):
        result = function.ufunc(*arguments)
    assert_within(result, truths, lambda _, i: limit * ulp48(sizes[i]), *arguments)
    return len(truths)


@every_function
def test_error_is_under_one_ulp48(function):
    for seed, sampler in enumerate(function.samplers):
        with np.errstate(all="ignore"):
            arguments = sampler(seed, 200)
        assert check(function, arguments) > 50


@every_function
def test_the_witness_above_the_kernel_has_the_stated_error(function):
    comment = rf"Worst: ([\d.]+) ulp48 at ([^/]*)\*/\nD32_FN d32 d32_{function.c_name}\("
    stated, witness = re.search(comment, HEADERS).groups()
    arguments = [np.array([raw(*pair)]) for pair in re.findall(r"\((\S+), (\S+)\)", witness)]
    assert Fraction(stated) < 1
    assert check(function, arguments, Fraction(stated)) == 1
    with pytest.raises(AssertionError, match="gave"):
        check(function, arguments, Fraction(stated) - Fraction("0.002"))


@every_function
def test_every_result_is_canonical(function):
    with np.errstate(all="ignore"):
        assert_canonical(
            function.ufunc(*(everything(i, 50_000) for i in range(function.ufunc.nin)))
        )


def test_every_elementary_function_has_its_test_ranges():
    assert {function.ufunc.__name__ for function in FUNCTIONS} == set(ufuncs_with("ELEMENTARY"))


def test_the_constants_are_what_the_script_makes():
    made = runpy.run_path(ROOT / "tools" / "constants.py")["headers"]()
    paths = [*MATH.glob("*_constants.h"), ROOT / "csrc" / "paths" / "powers_of_ten.h"]
    stored = {path.name: path.read_text() for path in paths}
    assert stored == {path.name: text for path, text in made.items()}


def test_the_kernels_use_no_double_and_no_libm():
    code = re.sub(r"/\*.*?\*/", "", HEADERS, flags=re.S)
    assert not re.search(r"\bdouble\b|\blong\b|#include <", code)
    assert not re.search(r"\b(?!d32|D32|if\b|for\b|return\b)[a-zA-Z_]\w*\(", code)


def gammaln(x):
    """SciPy's, which raises nothing at a pole."""
    return x if math.isinf(x) else math.inf if x <= 0 and x % 1 == 0 else math.lgamma(x)


def elementwise(function):
    return lambda x: np.array([function(value) for value in x.tolist()])


IN_FLOAT64 = {
    d32.exp10: lambda x: np.power(10, x),
    d32.rsqrt: lambda x: 1 / np.sqrt(x),
    d32.erf: elementwise(math.erf),
    d32.erfc: elementwise(math.erfc),
    d32.ndtr: elementwise(lambda x: math.erfc(-x / math.sqrt(2)) / 2),
    d32.gammaln: elementwise(gammaln),
}


def expected(ufunc, arguments):
    """C99's answer, by way of float64, with the exceptions of float32's range."""
    arrays = [np.full(2, a, float) for a in arguments]  # a scalar exponent of 0.5 would mean sqrt
    want, exceptions = with_exceptions(IN_FLOAT64.get(ufunc, ufunc), *arrays)
    narrowed, narrowing = with_exceptions(np.float32, want[0])
    exceptions = (exceptions | narrowing) - {"underflow"}
    if np.isnan(arguments).any() or "logaddexp" in ufunc.__name__:
        exceptions = set()  # NumPy's own inner steps raise these
    if ufunc is np.power and np.isinf(arguments).any():
        exceptions = set()  # C99 leaves pow(0, -inf) open, and SVML raises more
    return narrowed, exceptions


@pytest.mark.parametrize("length", [1, 37])
@every_function
def test_special_values_and_exceptions(function, length):
    for arguments in itertools.product(SPECIAL_WORDS, repeat=function.ufunc.nin):
        want, exceptions = expected(function.ufunc, arguments)
        got, seen = with_exceptions(function.ufunc, *(np.full(length, raw(a)) for a in arguments))
        hi = words(got)[0][-1]
        assert hi.tobytes() == want.tobytes() or (np.isnan(hi) and np.isnan(want)), arguments
        assert seen - {"underflow"} == exceptions, arguments
        assert "underflow" not in seen or abs(hi) < 2.0**-126, arguments


@pytest.mark.parametrize(
    ("ufunc", "arguments"),
    [
        *[(np.exp, [-100]), (np.exp, [-1e30]), (np.power, [0.5, 200]), (np.arctan2, [1e-30, 1e30])],
        *[(d32.erfc, [9.3]), (d32.erfc, [11]), (d32.ndtr, [-13]), (d32.ndtr, [-1e30])],
    ],
)
def test_a_result_that_underflows_says_so(ufunc, arguments):
    assert with_exceptions(ufunc, *map(raw, arguments))[1] == {"underflow"}


def test_the_low_word_is_part_of_the_argument():
    tiny = 2.0**-100
    assert_same(np.log(raw(1, tiny)), raw(tiny))
    assert_same(np.log(raw(1, -(2.0**-149))), raw(-(2.0**-149)))
    with mpmath.workprec(300):
        assert d32.ulp_error(np.arccos(raw(1, -tiny)), mpmath.acos(1 - mpmath.mpf(tiny))) < 1
        assert d32.ulp_error(raw(1, 2.0**-60) ** 2**60, +mpmath.e) < 1
    assert_same(raw(-1) ** raw(2.0**100, 1), raw(-1))
    assert_same(raw(-1) ** raw(2.0**100, 2), raw(1))
    outside = [(np.arcsin, raw(1, tiny)), (np.arccosh, raw(1, -tiny)), (np.log1p, raw(-1, -tiny))]
    for ufunc, *arguments in [
        *outside,
        (np.arctanh, raw(-1, -tiny)),
        (np.power, raw(-2), raw(2, tiny)),
    ]:
        result, seen = with_exceptions(ufunc, *arguments)
        assert np.isnan(result)
        assert seen == {"invalid value"}
    assert np.power(raw(1, [tiny, -tiny]), np.inf).tolist() == [np.inf, 0]


def test_results_that_are_exact():
    n = np.arange(-149, 128)
    with np.errstate(all="raise"):
        assert_same(np.exp2(double32(n)), raw(2.0**n))
    assert_same(np.log2(raw(2.0**n)), raw(n))
    tens = double32([10**k for k in range(21)])
    assert_same(np.log10(tens), raw(np.arange(21)))
    assert_same(d32.exp10(np.arange(21)), tens)
    cubes = np.arange(-65_000, 65_000)
    assert_same(np.cbrt(double32(cubes**3)), raw(cubes))
    assert_same(d32.rsqrt(4.0 ** np.arange(-74, 64)), raw(0.5 ** np.arange(-74, 64)))
    for ufunc, x, want in [
        (np.exp, 0, 1),
        (np.log, 1, 0),
        (np.cos, 0, 1),
        (np.cosh, 0, 1),
        (np.degrees, np.pi, 180),
        (d32.erfc, 0, 1),
        (d32.ndtr, 0, 0.5),
        (d32.gammaln, 1, 0),
        (d32.gammaln, 2, 0),
    ]:
        assert_same(ufunc(double32(x)), raw(want))
    assert np.radians(double32(180)) == np.pi
    assert np.logaddexp2(raw(1), 1) == 2


def test_hypot_is_exact_on_pythagorean_triples_and_on_the_axes():
    m, n = np.random.default_rng(1).integers(1, 2 ** (1 + np.arange(50_000) % 23), (2, 50_000))
    assert_same(np.hypot(double32(m * m - n * n), double32(2 * m * n)), double32(m * m + n * n))
    for scale in (1, 2.0**100, 2.0**-100, 2.0**-149):
        assert_same(np.hypot(raw(3 * scale), raw(4 * scale)), raw(5 * scale))
    x = everything(1, 1000)
    assert_same(np.hypot(x, 0), abs(x))


def test_integer_powers_of_integers_are_exact():
    rows = [(b, e) for e in range(48) for b in range(-4000, 4001) if abs(b) ** e < 2**48]
    bases, exponents = np.transpose(rows)
    assert_same(np.power(double32(bases), exponents), double32(bases**exponents))


def test_the_shortcuts_of_power():
    x = everything(1, 5000)
    positive = x[(x > 0) & np.isfinite(x)]
    with np.errstate(all="ignore"):
        for power in (np.power, np.float_power):
            mixed = power(x[:, None], raw([1, 2, 3]))
            assert_same(mixed[:, 0], x)
            assert_same(mixed[:, 1], x * x)
            assert_same(power(positive, raw(0.5)), np.sqrt(positive))


def test_sine_and_cosine_never_pass_one():
    x = np.concatenate([next_to_multiples_of_half_pi(60)(1, 50_000)[0], operands(2, 50_000)])
    sine, cosine = d32.sincos(x)
    assert_same(sine, np.sin(x))
    assert_same(cosine, np.cos(x))
    assert (abs(np.concatenate([sine, cosine, np.tanh(operands(3, 50_000, 2, 5))])) <= 1).all()


@pytest.mark.parametrize(
    "ufunc",
    [
        *[np.sin, np.tan, np.arcsin, np.arctan, np.sinh, np.tanh, np.arcsinh, np.arctanh, np.cbrt],
        d32.erf,
    ],
)
def test_odd_functions_are_odd(ufunc):
    x = everything(1, 20_000)
    with np.errstate(all="ignore"):
        assert np.array_equal(ufunc(-x), -ufunc(x), equal_nan=True)


def test_probabilities_stay_within_their_limits():
    x = np.concatenate([operands(1, 50_000, 1, 3), operands(2, 5000)])
    assert (abs(d32.erf(x)) <= 1).all()
    assert (abs(d32.erfc(x) - 1) <= 1).all()
    assert ((d32.ndtr(x) >= 0) & (d32.ndtr(x) <= 1)).all()


def test_the_low_word_decides_what_is_a_pole_of_gammaln():
    (function,) = (f for f in FUNCTIONS if f.ufunc is d32.gammaln)
    x = raw([-3, -(2.0**30), -(2.0**70), -(2.0**110)], [2.0**-149, 2.25, -0.5, 2.0**-30])
    assert check(function, [x]) == len(x)
    poles, exceptions = with_exceptions(d32.gammaln, raw(-(2.0**30), [0, 1, -7]))
    assert (poles.tolist(), exceptions) == ([np.inf] * 3, set())


def test_angles_closest_to_a_multiple_of_half_pi():
    """The low word is chosen exactly, for high words over the whole range."""
    with mpmath.workprec(500):
        quarters = [mpmath.nint(v / (mpmath.pi / 2)) for v in d32.reference(operands(1, 400))]
        x = np.array([nearest(as_fraction(n * mpmath.pi / 2)) for n in quarters if n])
    for function in FUNCTIONS:
        if function.c_name in ("sin", "cos", "tan"):
            assert check(function, [x]) == len(x)


@pytest.mark.parametrize(
    ("ufunc", "x", "want"),
    [
        (np.expm1, 2.0**-80, raw("0x1p-80")),
        (np.expm1, 2.0**-30, raw("0x1p-30", "0x1p-61")),
        (np.sin, -2, raw("-0x1.d18f6ep-1", "-0x1.5a3688p-26")),
    ],
)
def test_known_values(ufunc, x, want):
    assert abs(exact(ufunc(raw(x))) - exact(want)) < ulp48(exact(want))
