"""Every row of docs/numpy.md does what the page says."""

import importlib.util
import io
import json
import math
import pickle
import re
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from programs import ROOT, neighbour, python

import double32_dtype as d32
from double32_dtype import double32

pytestmark = pytest.mark.filterwarnings("ignore")

SECTIONS = re.split(r"^## ", (ROOT / "docs" / "numpy.md").read_text("utf-8"), flags=re.M)
TABLES = {
    section.splitlines()[0]: [
        row.split(" | ") for row in re.findall(r"^\| (`.*) \|$", section, re.M)
    ]
    for section in SECTIONS
}
DEFINITIONS = {name.strip("`"): code.strip("`") for name, code in TABLES["# NumPy compatibility"]}
NAMES = {"np": np, "d32": d32, "Decimal": Decimal, "Fraction": Fraction}
NAMES |= {module.__name__: module for module in (io, json, math, pickle)}
LIBRARIES = {
    "pd": ["pyarrow", "double32_dtype.pandas", "pandas"],
    "xr": ["zarr", "double32_dtype.zarr", "scipy", "xarray"],
    "zarr": ["zarr", "double32_dtype.zarr", "zarr"],
    "pa": ["pyarrow"],
    **{name: [name] for name in ("scipy", "h5py", "numpy_quaddtype")},
}
DIGITS_OF_S = re.compile(r"1\.0{30}[78]")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def used_names(code):
    """Those that the page defines come after the names that they use."""
    for word in re.findall(r"(?<![\w.\"])\w+", code):
        if word in DEFINITIONS:
            yield from used_names(DEFINITIONS[word])
        yield word


def prepare(code, dtype=double32):
    names = NAMES | {"double32": dtype}
    for name in used_names(code):
        if name in LIBRARIES:
            for module in LIBRARIES[name]:
                names[name] = neighbour(module)
        elif name in DEFINITIONS and name not in names:
            names[name] = eval(DEFINITIONS[name].replace('"double32"', repr(dtype.__name__)), names)
    return names


def evaluate(code, dtype=double32):
    names = prepare(code, dtype)
    result = eval(code, names)
    return names["file"].getvalue() if "file" in names else result


def spans(cell):
    """The code in a cell, up to its first remark."""
    return re.findall("`(.*?)`", re.match(r"(`.*?`(, )?)*", cell)[0])


def rows(title):
    cases = []
    for row in TABLES[title]:
        marks = []
        if limit := re.search(r"(before|from) NumPy (2\.\d)", row[0]):
            is_older = np.lib.NumpyVersion(np.__version__) < f"{limit[2]}.0"
            marks += [pytest.mark.skipif(is_older != (limit[1] == "before"), reason=limit[0])]
        if LIBRARIES.keys() & used_names(" ".join(spans(row[0]))):
            marks += [pytest.mark.no_sanitizer]
        cases.append(pytest.param(*row, marks=marks, id=spans(row[0])[0][:60]))
    return cases


def assert_close(got, want):
    np.testing.assert_allclose(np.asarray(got, complex), np.asarray(want, complex), rtol=1e-12)


def test_every_table_is_run():
    assert len([table for table in TABLES.values() if table]) == 5


@pytest.mark.parametrize(("code", "gives", "instead", "right"), rows("Wrong or surprising results"))
def test_wrong_results(code, gives, instead, right):
    assert [str(evaluate(span)) for span in spans(code)] == spans(gives)
    assert [str(evaluate(span)) for span in spans(instead)] == spans(right)


@pytest.mark.parametrize(("code", "instead"), rows("Values that go through float64"))
def test_values_that_go_through_float64(code, instead):
    def keeps_s(span):
        result = evaluate(span)
        values = list(result.values()) if isinstance(result, dict) else result
        return bool(DIGITS_OF_S.search(str(values if np.ndim(values) == 0 else next(iter(values)))))

    assert {keeps_s(span) for span in spans(code)} == {False}
    assert {keeps_s(span) for span in spans(instead)} == {True}


@pytest.mark.parametrize(("code", "instead"), rows("Results that are float64"))
def test_results_that_are_float64(code, instead):
    for span in spans(code):
        result = np.asarray(evaluate(span))
        assert result.dtype in (np.float64, np.complex128)
        assert_close(result, evaluate(span, np.float64))
    for span in spans(instead):
        assert np.asarray(evaluate(span)).dtype == double32
        assert_close(evaluate(span), result)


@pytest.mark.parametrize(("code", "error", "instead"), rows("Refusals"))
def test_refusals(code, error, instead):
    if "numpy_quaddtype" not in code:
        check_refusal(code, error, instead)
        return
    script = f"""
import sys; sys.path[:] = {sys.path!r}
from test_compatibility_page import check_refusal
check_refusal{code, error, instead}
"""
    if not importlib.util.find_spec("numpy_quaddtype"):
        neighbour("numpy_quaddtype")  # which skips
    python(script)  # its promoters would change what other rows do


def check_refusal(code, error, instead):
    (code,), (instead,), (kind, message) = spans(code), spans(instead), error.split(": ")
    names = prepare(code)
    with pytest.raises(Exception, match=re.escape(message)) as caught:
        eval(code, names)
    assert kind in [base.__name__ for base in caught.type.__mro__]
    result = evaluate(instead)
    has_floats = getattr(getattr(result, "dtype", None), "type", None) in (double32, np.float64)
    if has_floats and not re.match("zarr|h5py|scipy.sparse", code):  # files and sparse matrices
        assert_close(result, evaluate(code, np.float64))
