"""The header's fma is right without the instruction, and none comes from the C library."""

import itertools
import re
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from oracle import round_to
from programs import INCLUDE, require, run

from double32_dtype import _core

COUNT = 5000


@pytest.fixture(scope="module", params=["gcc", "clang"])
def fma(request, tmp_path_factory):
    program = tmp_path_factory.mktemp("fma") / "fma"
    run(require(request.param), "-O2", INCLUDE, Path(__file__).with_name("fma.c"), "-o", program)

    def call(triples):
        text = " ".join(map(str, triples.view(np.int32).flat))
        return np.array(run(program, input=text).stdout.split(), np.int32).view(np.float32)

    return call


def signed_words(rng, least, most):
    digits = rng.integers(2**23, 2**24, COUNT) * rng.choice([-1.0, 1.0], COUNT)
    return np.ldexp(digits, rng.integers(least, most + 1, COUNT) - 23).astype(np.float32)


def random_operands(rng):
    return [signed_words(rng, -30, 30) for _ in range(3)]


def error_terms(rng):
    a, b = signed_words(rng, -80, 20), signed_words(rng, -80, 20)
    return a, b, -a * b


def near_ties(rng, least=-20, most=20):
    """The product misses half a place of c by so little that float64 rounds the sum to a tie."""
    c, step = signed_words(rng, least, most), rng.integers(1, 200, COUNT) * 2.0**-23
    half_place = np.spacing(c).astype(float) * rng.choice([-0.5, 0.5], COUNT)
    return (1 + step) * 2.0**-30, (1 - step) * half_place * 2.0**30, c


def subnormal_near_ties(rng):
    return near_ties(rng, -135, -127)


@pytest.mark.parametrize("make", [random_operands, error_terms, near_ties, subnormal_near_ties])
def test_it_rounds_once(fma, make):
    triples = np.stack(make(np.random.default_rng(1)), axis=1).astype(np.float32)
    want = [round_to(Fraction(a) * Fraction(b) + Fraction(c)) for a, b, c in triples.tolist()]
    assert fma(triples).tolist() == want


def test_zeros_infinities_and_overflow(fma):
    """With these operands float64 makes no rounding that matters."""
    values = [0.0, -0.0, 1.0, -1.0, 2.0**127, -(2.0**127), np.inf, -np.inf, np.nan]
    triples = np.array(list(itertools.product(values, repeat=3)))
    with np.errstate(all="ignore"):
        want = (triples[:, 0] * triples[:, 1] + triples[:, 2]).astype(np.float32)
    assert list(map(repr, fma(triples.astype(np.float32)))) == list(map(repr, want))


@pytest.mark.skipif(sys.platform != "linux", reason="reads an ELF file")
def test_the_extension_imports_no_fma():
    imports = re.findall(r" U (\w+)", run(require("nm"), "-D", _core.__file__).stdout)
    assert "PyErr_Format" in imports
    assert not {"fma", "fmaf", "fmal"} & set(imports)
