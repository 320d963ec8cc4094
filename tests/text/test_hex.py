"""Hexadecimal text is exact on the way out, and rounded once on the way in."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import EDGE, LARGEST, assert_same, everything, exact, nearest, raw

from double32_dtype import double32


def test_hex_is_exact_and_laid_out_as_for_a_float():
    for x in [*everything(1, 3000), nearest(LARGEST), raw(2.0**127, 2.0**-149)]:
        assert_same(double32.fromhex(x.hex()), x)
        if not np.isfinite(x) or exact(x) == float(x):
            assert x.hex() == float(x).hex()
        else:
            digits, power = x.hex().split("p")
            places = len(digits.partition(".")[2])
            whole = int(digits.replace(".", ""), 16)
            assert whole * Fraction(2) ** (int(power) - 4 * places) == exact(x)


DIGITS = st.text("0123456789abcdefABCDEF", max_size=120) | st.text("08f", max_size=120)


@given(DIGITS, DIGITS, st.integers(-160, 135))
def test_fromhex_gives_the_nearest_pair(whole, fraction, size):
    power = size - 4 * len(whole)
    text = f" -0X0{whole}.{fraction}P{power}\n"
    value = int(f"0{whole}{fraction}", 16) * Fraction(2) ** (power - 4 * len(fraction))
    if value >= EDGE:
        with pytest.raises(OverflowError, match="too large"):
            double32.fromhex(text)
    else:
        assert_same(double32.fromhex(text), -nearest(value))


def test_a_distant_digit_breaks_a_tie():
    assert double32.fromhex("1p-150") == 0
    assert double32.fromhex(f"1.{1:0500}p-150") == 2.0**-149


def test_what_is_not_hexadecimal():
    for text, error in [("0x", ValueError), ("1_0", ValueError), (1, TypeError)]:
        with pytest.raises(error):
            double32.fromhex(text)
    with pytest.raises(OverflowError):
        double32.fromhex("1p128")
