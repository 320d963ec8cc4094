"""Fuzzes the parser and the formatter against Fraction, guided by the coverage of the C code.

fuzz_text.sh builds an instrumented copy and runs this.
"""

import math
import re
import sys
from fractions import Fraction
from pathlib import Path

import atheris
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from oracle import exact, nearest

from double32_dtype import double32


def check_parsing(data):
    try:
        want = float(data)
    except ValueError:
        want = None
    try:
        got = double32(data)
    except ValueError:
        assert want is None
        return
    assert want is not None
    if not math.isfinite(want) or want == 0:  # the exponent may be too large for a Fraction
        assert repr(float(got)) == repr(want)
    elif not re.search(rb"[eE][-+]?[\d_]{5}", data):
        assert got == nearest(Fraction(data.decode()))


def check_formatting(data):
    x = np.frombuffer(data.ljust(8, b"\0"), double32, 1)[0]
    if (text := str(x)).lstrip("-") not in ("nan", "inf"):
        assert exact(nearest(Fraction(text))) == exact(x)
        decimals = len(data) % 200
        assert Fraction(f"{x:.{decimals}f}") == round(exact(x), decimals)


def check(data):
    check_parsing(data)
    check_formatting(data)


if __name__ == "__main__":
    np.seterr(all="ignore")
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
