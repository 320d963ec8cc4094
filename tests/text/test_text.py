"""Text: the nearest pair in, and the shortest digits out."""

import io
import itertools
import math
import sys
from decimal import Context, Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from oracle import (
    EDGE,
    LARGEST,
    assert_same,
    everything,
    exact,
    nearest,
    operands,
    raw,
    with_exceptions,
    words,
)
from programs import missing, python, require, run

from double32_dtype import double32

TEXT_DTYPES = [str, bytes, np.dtypes.StringDType()]


def in_full(value):
    """Every digit of a binary fraction."""
    with localcontext(prec=400):
        return Decimal(value.numerator) / value.denominator


@given(st.integers(0, 10**220), st.integers(-60, 45), st.sampled_from(["", "-"]))
def test_any_decimal_gives_the_nearest_pair(digits, power, sign):
    text = f"{sign}0.{digits}e{power}"
    with np.errstate(over="ignore"):
        assert double32(text) == nearest(Fraction(text))


def test_the_last_of_many_digits_breaks_a_tie():
    for x in operands(1, 400, signed=False):
        lo = words(x)[1]
        tie = exact(x) + Fraction(float(np.spacing(abs(lo)))) / 2
        text, tail = f"{in_full(tie):.160f}", Fraction(1, 10**500)
        with np.errstate(over="ignore"):
            assert_same(double32(text), nearest(tie))
            assert_same(double32(text + "0" * 300 + "1"), nearest(tie + tail))
            assert_same(double32(f"{int((tie - tail) * 10**500)}e-500"), nearest(tie - tail))


@given(st.text("0123456789+-._eE \t\ninfatyNIF\0x,٣２\u2003", max_size=7))
@example("1_000.000_1e1_0")
@example(" -Infinity\n")
@example("+NaN")
@example("1__0")
@example("1._5")
@example("1e")
@example("\x1c1")
def test_it_accepts_what_float_does(text):
    try:
        want = float(text)
    except ValueError:
        with pytest.raises(ValueError, match="could not convert") as error:
            double32(text)
        assert repr(text) in str(error.value)
    else:
        with np.errstate(over="ignore"):
            assert repr(double32(text).hi) == repr(np.float32(want))


def test_enormous_text():
    assert with_exceptions(double32, "1e999999999") == (np.inf, set())
    assert with_exceptions(double32, "-1e39") == (-np.inf, {"overflow"})
    assert_same(double32("-1e-" + "9" * 1000), raw(-0.0))
    assert_same(double32("0e" + "9" * 1000), raw(0))
    assert_same(double32("0." + "3" * 10**6), nearest(Fraction(1, 3)))
    assert_same(double32("1" + "0" * 10**6 + "e-1000000"), raw(1))
    assert_same(double32("0." + "0" * 10**6 + "1e1000001"), raw(1))
    assert_same(double32(str(EDGE - 1)), nearest(LARGEST))
    with pytest.raises(ValueError, match="'1111") as error:
        double32("1" * 10**6 + "x")
    assert len(str(error.value)) < 300


def test_str_is_the_shortest_text_and_of_those_the_nearest():
    powers = raw(2.0 ** np.arange(-149, 128))
    edges = [
        nearest(LARGEST),
        raw(2.0**127, 2.0**-149),
        raw(1, 2.0**-24),
        raw(1, -(2.0**-25)),
        raw(1, -(2.0**-60)),
    ]
    for x in [*operands(2, 1200), *double32(np.arange(1, 200) / 7), *powers, *edges]:
        text, value = str(x), exact(x)
        assert nearest(Fraction(text)) == x
        unit = Fraction(10) ** Decimal(text).normalize(Context(200)).as_tuple().exponent
        for size in (unit, 10 * unit):
            for rival in (value // size * size, (value // size + 1) * size):
                if nearest(rival) == x:
                    assert size == unit, text
                    assert abs(Fraction(text) - value) <= abs(rival - value), text


@pytest.mark.parametrize(
    "text",
    [
        "0.0",
        "-0.0",
        "0.1",
        "-3.0",
        "0.0001",
        "1e-05",
        "1.5e-07",
        "1000000000000000.0",
        "1e+16",
        "inf",
        "-inf",
        "nan",
    ],
)
def test_str_is_laid_out_as_for_float(text):
    assert str(double32(text)) == text
    assert repr(double32(text)) == f"double32('{text}')"


def test_documented_examples():
    assert str(raw("0x1.99999ap-4", "-0x1.99999ap-30")) == "0.1"
    assert str(double32(np.float32(0.1))) == "0.100000001490116119384765625"
    assert double32(str(raw(1, 2.0**-100))) == raw(1, 2.0**-100)
    assert double32(0.011) != double32("0.011")
    assert format(double32("1e-6"), ".8") == "1e-06"
    assert format(double32("1e-6"), ".3e") == "1.000e-06"
    assert str(raw(1, -0.0)) == "1.0"


def test_format_specs_are_those_of_float():
    """On values that float64 holds exactly, it is itself exact."""
    values = [
        0.0,
        -0.0,
        1,
        -0.5,
        2.5,
        99.5,
        1234567.125,
        -(2.0**-20),
        1e15,
        2.0**70,
        0.999999940395355,
        np.inf,
        np.nan,
    ]
    parts = [
        ["", "*<", "^", "0=", "é>"],
        ["", "+", " "],
        ["", "z", "#"],
        ["", "14", "021"],
        ["", ",", "_"],
    ]
    rng = np.random.default_rng(3)
    for precision, kind in itertools.product([".0", ".1", ".7", ".30", ""], ["", *"eEfFgG%"]):
        for value in map(float, np.float32(values)):
            for _ in range(8 if precision or kind else 0):
                spec = "".join(rng.choice(choices) for choices in parts) + precision + kind
                assert format(raw(value), spec) == format(value, spec), spec


def test_format_shows_the_low_word():
    for x in operands(4, 300):
        with localcontext(prec=400):
            assert format(x, ".160f") == format(in_full(exact(x)), ".160f")
            assert Decimal(format(x, ".40e")) == Decimal(format(in_full(exact(x)), ".40e"))
    assert f"{raw(0.5, 2.0**-100):.0f} {raw(1.5, -(2.0**-100)):.0f}" == "1 1"
    assert f"{double32('1234.1'):>+10,}" == "  +1,234.1"
    with pytest.raises(ValueError, match="format code"):
        format(raw(1), "d")


@pytest.mark.parametrize("dtype", TEXT_DTYPES)
def test_casts_round_trip(dtype):
    x = np.append(everything(5, 3000), raw(-(2.0**127), -(2.0**-149)))
    text = x.astype(dtype)
    assert [t.decode() if dtype is bytes else t for t in text.tolist()] == list(map(str, x))
    assert_same(text.astype(double32), x)
    with pytest.raises(ValueError, match="1,5"):
        np.array(["1", "1,5"], dtype).astype(double32)


def test_cast_widths_and_byte_orders():
    x = double32(["0.125", "nan"])
    assert x.astype(str).dtype == "U96"
    assert x.astype(">U3").tolist() == ["0.1", "nan"]
    assert_same(x.astype(x.dtype.newbyteorder()).astype(">U9").astype(double32), x)
    assert np.can_cast(double32, "U96")
    assert not np.can_cast(double32, "U95")
    with_gaps = x.astype(np.dtypes.StringDType(na_object=np.nan))
    assert math.isnan(with_gaps[1])
    assert_same(with_gaps.astype(double32), x)


def test_numpys_readers_and_lossless_writing(tmp_path):
    x, path = everything(6, 600).reshape(-1, 3), tmp_path / "x.csv"
    np.savetxt(path, x, fmt="%s", delimiter=",")
    assert_same(np.loadtxt(path, double32, delimiter=","), x)
    assert_same(np.genfromtxt(path, double32, delimiter=","), x)
    path.write_text(" ;\n".join(map(str, x.flat)))
    assert_same(np.fromfile(path, double32, sep=";"), x.ravel())
    assert_same(np.fromstring(path.read_text(), double32, sep=";"), x.ravel())


def test_genfromtxt_still_guesses_builtin_types():
    table = np.genfromtxt(["1,2.5,x"], None, delimiter=",")
    assert [table.dtype[i].kind for i in range(3)] == ["i", "f", "U"]


def test_text_as_spreadsheets_save_it():
    data = '\ufeffa;b\r\n"0.1"; +2E-1 \r\n\r\n.5;-INF\r\n'.encode()
    file = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")
    got = np.loadtxt(file, double32, delimiter=";", skiprows=1, quotechar='"')
    assert_same(got, double32([["0.1", "0.2"], ["0.5", "-inf"]]))
    assert_same(
        np.genfromtxt(["0.1,", "3,n/a"], double32, delimiter=","),
        double32([["0.1", "nan"], ["3", "nan"]]),
    )
    with pytest.raises(ValueError, match="'0,1'"):
        np.loadtxt(["0,1"], double32)


@pytest.mark.parametrize("read", [np.fromstring, np.fromfile])
def test_a_reader_stops_at_what_is_no_number(read, tmp_path):
    source = "1 x 3" if read is np.fromstring else tmp_path / "x.txt"
    (tmp_path / "x.txt").write_text("1 x 3")
    with pytest.raises((ValueError, DeprecationWarning), match="could not be read to its end"):
        read(source, double32, sep=" ")


def test_the_locale_changes_nothing(tmp_path):
    made = run(
        require("localedef"), "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8", check=False
    )
    if made.returncode:
        missing("the de_DE locale's source")
    script = """
import locale, numpy as np
from double32_dtype import double32
locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
x = np.fromstring("1.5", double32, sep=" ")[0]
print(locale.str(1.5), x, f"{x:.2f}", double32("2.5"))
"""
    assert python(script, environment={"LOCPATH": str(tmp_path)}).stdout.split() == [
        "1,5",
        "1.5",
        "1.50",
        "2.5",
    ]


def test_a_width_and_a_precision_in_other_digits():
    assert format(raw(1, 2.0**-100), "３５.３１f") == "  1.0000000000000000000000000000008"  # noqa: RUF001


@pytest.mark.skipif(sys.version_info < (3, 14), reason="float cannot group its decimals")
def test_grouped_decimals():
    assert format(raw(1, 2.0**-100), ".31_f") == "1." + "000_" * 10 + "8"
    for value in (0.0, 1234567.125, -(2.0**-30), 2.0**100):
        for start in ("", "030,", "*^40_", "#"):
            for end in (".,f", ".3_f", ".4_e", ".21,f", ".12_g", ".7,%", ".9_", ".300_E"):
                assert format(raw(value), start + end) == format(value, start + end)
