"""A file reads and writes as it does for float64, with the same options, and keeps both words."""

import collections
import io
from fractions import Fraction

import numpy as np
import pytest
from oracle import assert_same, everything, nearest
from programs import neighbour

from double32_dtype import double32

pd = neighbour("pandas")
neighbour("pyarrow"), neighbour("double32_dtype.pandas")

GERMAN = {"sep": ";", "decimal": ",", "thousands": "."}
GAPS = "a,b\n-999.00,x\n-999,y\n-9.99E2,z\n0,w\n-999.90,-999\n"
FILES = [
    ("a;b\n1.234;x\n3,5;y\n-1.234.567,25;z\n,5;w\n1,5e3;v\n", GERMAN),
    ("a;b\r\n 0.1 ;1\r\nNA;2\r\n;3\r\n+1E3;4\r\n-Inf;5\r\n", {"sep": ";"}),
    ("\ufeffa;b\n3,5;x\n;y\n 2,25 ;z\n", {"sep": ";", "decimal": ","}),
    ('a,b\n"1,234.5",x\n"12,34,567",y\n', {"thousands": ","}),
    ("a;b\n1'234.5;x\n", {"sep": ";", "thousands": "'"}),
    ("a;b\n1 234,5;x\n", GERMAN | {"thousands": " "}),
    ("a;b\n1.234;x\n", {"sep": ";", "thousands": "."}),
    ("title\na;b\n-999,00;x\n-1.000,0;y\n2;z\n", GERMAN | {"na_values": [-999, -1e3], "header": 1}),
    ("a,b\n1.0E+99,x\n1.0e-99,y\n0,z\ninf,w\n", {"na_values": [1e99, 1e-99]}),
    ("a,b\n1.0E+99,x\n1.0e-99,y\n0,z\ninf,w\n", {"na_values": {"a": [1e99, 1e-99]}}),
    ("b,c,a\nx,1,-999.00\ny,2,2\n", {"na_values": {2: [-999]}, "usecols": ["a", "b"]}),
    ("b,c,a\nx,1,-999.00\ny,2,2\n", {"na_values": {2: [-999]}, "usecols": [2, 0]}),
    ("b,a\n0,1,-999.00\n1,2,2\n", {"na_values": {2: [-999]}}),
    ("a,b\n-,x\n?,y\n1,z\n", {"na_values": ["-", "?"]}),
    ("a,b\nTrue,x\nfalse,y\n,z\n", {}),
    ("a,b\nyes,x\nno,y\n", {"true_values": ["yes"], "false_values": ["no"]}),
    ('"a","b"\n1.5,"x"\n', {"quoting": 2}),
]
FILES += [
    (GAPS, {"na_values": missing} | more)
    for missing in ([-999], -999.9, ["-999"], {"a": [-999.9, -999]}, {"b": [-999]})
    for more in ({}, {"na_filter": False}, {"index_col": "a"}, {"chunksize": 2})
]
FILES += [(GAPS, {"na_values": {place: [-999]}}) for place in (0, 1)]


def read(text, dtype, **options):
    result = pd.read_csv(io.BytesIO(text.encode()), dtype=dtype, **options)
    return (pd.concat(result) if "chunksize" in options else result).reset_index().a.to_numpy()


def cases():
    """The Python parser of pandas takes no place beyond the columns that it keeps."""
    for text, options in FILES:
        is_for_c = isinstance(options.get("na_values"), dict) and 2 in options["na_values"]
        for engine in ["c"] if is_for_c else ["c", "python"]:
            yield pytest.param(text, options | {"engine": engine}, id=f"{engine} {options}")


@pytest.mark.parametrize(("text", "options"), list(cases()))
def test_reading(text, options):
    want = read(text, {"a": "float64"}, **options)
    for dtype in ({"a": "double32"}, collections.defaultdict(lambda: "double32", b=str, c=str)):
        got = read(text, dtype, **options)
        assert got.dtype == double32
        np.testing.assert_allclose(got.astype(float), want, rtol=2.0**-48)
    np.testing.assert_allclose(read(text, {"a": double32}, **options), want, rtol=2.0**-48)


@pytest.mark.parametrize("engine", ["c", "python"])
def test_marks_cost_no_digits(engine):
    got = read("a\n1.152.921.504.606.846.977\n0,011\n", "double32", engine=engine, **GERMAN)
    assert_same(got, np.array([nearest(2**60 + 1), nearest(Fraction("0.011"))]))


@pytest.mark.parametrize(
    ("field", "options"),
    [("3,5", {}), ("3.5", {"decimal": ","}), (",5", {"thousands": ","}), ("1,2.3", GERMAN)],
)
def test_a_field_in_another_notation_is_refused(field, options):
    for dtype in ("float64", "double32"):
        with pytest.raises(ValueError, match=r"convert|not a number"):
            read(f"a\n{field}\n", dtype, **options | {"sep": ";"})


def test_options_end_with_their_file():
    read("a\n1.234\n", "double32", **GERMAN)
    assert pd.Series(["1.5"], dtype="double32")[0] == read("a\n1.5\n", "double32")[0] == 1.5


def test_a_file_that_pandas_reads_on_several_threads(tmp_path):
    count = 20_000
    (tmp_path / "x").write_text("a;b\n" + f"1.234,5;{'x' * 600}\n-999,00;y\n" * count)
    options = GERMAN | {"na_values": {"a": [-999]}, "dtype": {"a": "double32"}}
    got = pd.read_csv(tmp_path / "x", **options).a.to_numpy()
    assert_same(got, np.tile(double32([1234.5, np.nan]), count))


def test_fixed_widths():
    text = io.StringIO("a\n1.000,5\n-999,00\n")
    got = pd.read_fwf(text, decimal=",", thousands=".", na_values=[-999], dtype="double32")
    assert_same(got.a.to_numpy(), double32([1000.5, np.nan]))


@pytest.mark.parametrize("dtype", ["double32", double32])
@pytest.mark.parametrize("quoting", [0, 1, 2])
@pytest.mark.parametrize(
    "options",
    [
        {"na_rep": "missing"},
        {"decimal": ","},
        {"sep": ";", "decimal": ",", "float_format": "%.2f", "na_rep": "-"},
        {"float_format": "{:.3e}".format},
    ],
)
def test_writing(options, quoting, dtype):
    wide = pd.DataFrame({"key": [0.5, 1, 2, 3], "a": [2.5, np.nan, -1000, np.inf]})
    ours, theirs = (
        frame.set_index("key").to_csv(quoting=quoting, **options)
        for frame in (wide.astype(dtype), wide)
    )
    assert ours == theirs


@pytest.mark.parametrize("quoting", [0, 1, 2])
@pytest.mark.parametrize(
    ("engine", "marks"), [("c", {}), ("python", {}), ("c", {"sep": ";", "decimal": ","})]
)
def test_a_round_trip_keeps_every_bit(engine, quoting, marks):
    x = everything(1, 3000)
    for dtype in ("double32", double32):
        text = pd.DataFrame({"a": x}).astype(dtype).to_csv(quoting=quoting, **marks)
        assert_same(read(text, {"a": "double32"}, engine=engine, **marks), x)
