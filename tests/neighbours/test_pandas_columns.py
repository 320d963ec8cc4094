"""The extension type keeps both words, and does its statistics in pairs."""

import contextlib
import sqlite3
from fractions import Fraction

import numpy as np
import pytest
from oracle import U, assert_same, close_to, exact, nearest, operands, raw
from programs import neighbour, python

from double32_dtype import double32

pd = neighbour("pandas")
neighbour("pyarrow"), neighbour("double32_dtype.pandas")

COUNT = 3000
RNG = np.random.default_rng(1)
S = raw(1, 2.0**-100)
# The groups have many sizes. One has only NaNs, and some rows have no key.
KEYS = np.where(RNG.random(COUNT) < 0.02, np.nan, RNG.geometric(0.03, COUNT))
X = np.where((RNG.random(COUNT) < 0.02) | (KEYS == 5), np.nan, operands(1, COUNT, -1, 0))
# float64 cannot tell many of these apart.
CLOSE = RNG.choice(np.append(close_to(2, raw(np.ones(400))), raw([np.nan, 0, -0.0])), COUNT)


def column(x):
    return pd.Series(x, dtype="double32")


def assert_column(got, want):
    assert got.dtype == "double32"
    assert not isinstance(got.dtype, np.dtype)
    assert_same(got.to_numpy(), want)


def codes(x):
    """Floats with the same order and the same NaNs."""
    values = exact(np.where(np.isnan(x), 0, x))
    places = {value: place for place, value in enumerate(sorted(set(values)))}
    return np.where(np.isnan(x), np.nan, [places[value] for value in values])


def test_only_the_string_names_the_extension_type():
    for plain in (pd.Series(X), pd.Series(X, dtype=double32), column(X).astype(double32)):
        assert isinstance(plain.dtype, np.dtype)
        assert_column(plain.astype("double32"), X)


def test_conversions_are_exact():
    values = [2**60 + 1, "0.011", Fraction(1, 3), S, None, pd.NA]
    want = [nearest(2**60 + 1), nearest(Fraction("0.011")), nearest(Fraction(1, 3)), S]
    assert_column(column(values), np.append(want, raw([np.nan] * 2)))
    whole = pd.Series([2**60 + 1, None], dtype="Int64")
    assert whole.astype("double32").astype("Int64").equals(whole)
    assert_column(column(X).astype(str).astype("double32"), X)
    assert_column(column(X).astype(object).astype("double32"), X)
    with pytest.raises(ValueError, match="NaN"):
        column(X).astype(int)


def test_assignment_and_enlargement():
    frame = pd.DataFrame({"key": [0, 1, 2], "value": column([S, S, S])})
    frame.loc[1, "value"] = 0.1
    frame.loc[frame.key == 2, "value"] = -S
    frame.loc[3] = [3, 0.1]
    frame.loc[4, "value"] = S
    values = frame.value.copy()
    values[5] = 0.1
    assert_column(values, double32([S, 0.1, -S, 0.1, S, 0.1]))


MOVES = {
    "align": lambda f: f.value[:2000].align(f.value[1000:])[0],
    "shift": lambda f: f.groupby("key").value.shift(2),
    "ffill": lambda f: f.value.ffill(),
    "fillna": lambda f: f.value.fillna(f.value.shift()),
    "where": lambda f: f.value.where(f.key > 9, f.value[::-1].to_numpy()),
    "concat": lambda f: pd.concat([f, f[["key"]]]).value,
    "left merge": lambda f: f[["key"]].merge(f[:40], how="left").value,
    "merge on it": lambda f: f[:900].merge(f[800:999], on="value", how="outer").value,
    "sort": lambda f: f.value.sort_values(ascending=False, kind="stable"),
    "sort by two": lambda f: f.sort_values(["key", "value"]).value,
    "drop_duplicates": lambda f: f.value.drop_duplicates(),
    "group by it": lambda f: f.groupby("value").size().index,
    "mode": lambda f: f.value.mode(),
    "isin": lambda f: f.value[f.value.isin(f.value[:9])],
    "unstack": lambda f: (
        f[:99].fillna({"key": 0}).set_index("key", append=True).value.unstack().stack()
    ),
    "map": lambda f: f.value.map(lambda v: v),
    "nearest quantile": lambda f: f.value.quantile([0.1, 0.5], "nearest"),
}


@pytest.mark.parametrize("name", MOVES)
def test_values_move_as_floats_in_the_same_order_do(name):
    got = MOVES[name](pd.DataFrame({"key": KEYS, "value": column(CLOSE)}))
    want = MOVES[name](pd.DataFrame({"key": KEYS, "value": codes(CLOSE)}))
    pair_of = dict(zip(codes(CLOSE), CLOSE, strict=True))
    assert got.dtype.name == "double32"
    assert_same(got.to_numpy() + 0, double32([pair_of.get(code, np.nan) for code in want]) + 0)


@pytest.mark.parametrize("method", ["rank", "idxmax", "idxmin", "nunique"])
def test_order_uses_both_words(method):
    ours, floats, keys = column(CLOSE), pd.Series(codes(CLOSE)), np.minimum(KEYS, 20)
    for a, b in [(ours, floats), (ours.groupby(keys), floats.groupby(keys))]:
        assert np.array_equal(getattr(a, method)(), getattr(b, method)(), equal_nan=True)


def test_sums_and_means_are_done_in_pairs():
    groups = column(X).groupby(KEYS)
    sums, means = groups.sum(), groups.mean()
    for key, total in sums.items():
        terms = X[(key == KEYS) & ~np.isnan(X)]
        assert_same(total, terms.sum())
        if len(terms):
            truth, size = sum(exact(terms)) / len(terms), sum(exact(abs(terms))) / len(terms)
            assert abs(exact(means[key]) - truth) <= 8 * U**2 * size
    assert_same(column(X).sum(), X[~np.isnan(X)].sum())
    fine = column([S, 1, 1, 1])
    assert_same(fine.mean(), raw(1, 2.0**-102))
    assert_column(fine.groupby([0, 0, 1, 1]).mean(), raw([1, 1], [2.0**-101, 0]))
    assert_column(fine.cumsum(), raw([1, 2, 3, 4], 2.0**-100))


STATISTICS = [(name, {}) for name in ("any", "all", "skew", "kurt", "cummin", "cumprod")]
STATISTICS += [
    (name, {"skipna": skipna})
    for name in ("sum", "prod", "mean", "var", "std", "sem", "min", "max", "median", "cumsum")
    for skipna in (True, False)
]
STATISTICS += [("sum", {"min_count": 9}), ("std", {"ddof": 0}), ("quantile", {"q": [0.3, 1]})]


@pytest.mark.parametrize(("name", "options"), STATISTICS)
def test_statistics_agree_with_float64(name, options):
    ours, wide = column(X), pd.Series(X.astype(float))
    parts = [(ours[:size], wide[:size]) for size in (0, 1, 2, 60)]
    for a, b in [*parts, (ours.groupby(KEYS), wide.groupby(KEYS))]:
        got, want = (np.asarray(getattr(c, name)(**options)) for c in (a, b))
        if np.size(got) > 1:
            assert got.dtype == (bool if name in ("any", "all") else double32)
        np.testing.assert_allclose(got.astype(float), want, rtol=1e-11, atol=1e-13)


def test_interpolate_and_round_leave_other_values_alone():
    assert_column(column([S, None, 2]).interpolate(), double32([S, 1.5, 2]))
    assert_column(column([1e25, 0.125]).round(14), double32([1e25, 0.125]))


def test_rows_keep_both_words():
    for rows in ([[S, 2**60 + 1]], [{0: S, 1: 2**60 + 1}]):
        assert_column(pd.DataFrame(rows, dtype="double32").iloc[0], double32([S, 2**60 + 1]))


@pytest.mark.parametrize("dtype", ["Int64", "UInt64", "int64[pyarrow]"])
def test_beside_nullable_integers(dtype):
    ours, whole = (
        column([2**60 + 1, 1, 2**60]),
        pd.Series([2**60 + 1, None, 2**60 + 1], dtype=dtype),
    )
    for a, b in [(ours, whole), (whole, ours)]:
        assert (a == b).tolist() == [True, pd.NA, False]
        for total in (a + b, np.add(a, b)):
            assert_column(total, double32([2**61 + 2, np.nan, 2**61 + 1]))


def test_beside_nullable_floats_and_durations():
    ours, wide = column([2, 3]), pd.Series([0.1, None], dtype="Float64")
    assert (ours * wide).equals(wide * 2)
    assert (wide * ours).equals(wide * 2)
    assert list(ours * pd.Timedelta("1s")) == list(pd.to_timedelta([2, 3], "s"))


def test_eval():
    frame = pd.DataFrame({"a": column([S, 3]), "wide": [1.0, 2.0]})
    assert_column(frame.eval("a * 0.5", engine="python"), raw([0.5, 1.5], [2.0**-101, 0]))
    assert frame.eval("a * wide", engine="python").tolist() == [1, 6]


def test_sql_holds_numbers():
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        pd.DataFrame({"a": column([2.5, None]).array}, double32([3, 4])).to_sql("t", database)
        assert database.execute("select * from t").fetchall() == [(3, 2.5), (4, None)]


@pytest.mark.parametrize(
    "imports", ["dask.dataframe, double32_dtype.pandas", "double32_dtype.pandas, dask.dataframe"]
)
def test_dask_dataframe(imports):
    neighbour("dask")
    python(f"""
import {imports}, pandas as pd
frame = pd.DataFrame(dict(key=[0, 1] * 4, value=pd.array([2**60, 0] + [1] * 6, "double32")))
lazy = dask.dataframe.from_pandas(frame, 2)
assert list(lazy.groupby("key").value.sum().compute()) == [2**60 + 3, 3]
""")
