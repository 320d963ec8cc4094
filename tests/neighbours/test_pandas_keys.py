"""Pairs as labels and keys beside other types, and columns of the plain NumPy dtype."""

import numpy as np
import pytest
from oracle import assert_same, exact, raw
from programs import neighbour

from double32_dtype import double32

pd = neighbour("pandas")
neighbour("double32_dtype.pandas")

W = 2**60 + 1
VALUES = [3, 1.5, np.nan, 1.5, -2, np.inf, 0, 4]
FAR = [1e-60, 1e300, -1e-60]
BOTH_DTYPES = pytest.mark.parametrize("dtype", ["double32", double32], ids=["extension", "plain"])


def numbers(result):
    """With its labels."""
    if isinstance(result, pd.Series | pd.DataFrame):
        result = result.reset_index(allow_duplicates=True).astype(object).fillna(np.nan)
    return np.asarray(result, float)


def assert_as_float64(work, dtype):
    wide = pd.DataFrame({"key": [0, 1, 0, 1, 2, 2, 0, 1], "a": VALUES, "b": np.arange(8.0)[::-1]})
    ours = wide.astype({"a": dtype, "b": dtype})
    np.testing.assert_allclose(numbers(work(ours)), numbers(work(wide)), rtol=2.0**-45, strict=True)


WORK = {
    "isin far numbers": lambda f: f.a.isin(np.array(FAR)),
    "isin other types": lambda f: f.a.isin(
        [False, "4", None, 3 + 0j, 10**400, np.timedelta64(4, "s")]
    ),
    "isin nullable": lambda f: f.a.isin(pd.Series([4, None], dtype="Int64")),
    "integers isin": lambda f: f.key.isin(f.a),
    "map far numbers": lambda f: f.a.map(dict.fromkeys([*FAR, 3], 1)),
    "loc": lambda f: f.set_index("a").loc[[4, 1.5]],
    "loc NaN": lambda f: f.set_index("a").key.loc[np.nan],
    "slice": lambda f: f.set_index("b").sort_index().loc[1e-60:1e300],
    "contains": lambda f: [label in pd.Index(f.a) for label in [*FAR, 0, np.nan]],
    "reindex": lambda f: f.set_index("b").reindex([1, 2.5, 1e-60]),
    "nearest": lambda f: f.set_index("b").reindex([1.2, 2.9], method="nearest"),
    "align": lambda f: f.set_index("b").key + pd.Series([1, 2], [1, 9]),
    "two levels": lambda f: f.set_index(["key", "b"]).a.unstack(),
    "cut": lambda f: pd.cut([1, 2.5, 9], f.b.sort_values().to_numpy()).codes,
    "round": lambda f: f.round(),
    "numeric only": lambda f: f[["b"]].sum(numeric_only=True).to_numpy(),
    "new row": lambda f: f.reindex([0, 9]),
    "equals": lambda f: [f.equals(f.copy()), f.equals(f.assign(b=-f.b))],
    "unique": lambda f: f.a.unique(),
    "value_counts": lambda f: f.a.value_counts(dropna=False),
    "group by it": lambda f: f.groupby("a").b.sum(),
    "groups": lambda f: f.groupby("key").agg("max"),
    "running sums": lambda f: f.groupby("key").b.cumsum(),
    "places in groups": lambda f: f.groupby("key").idxmin(),
}


@BOTH_DTYPES
@pytest.mark.parametrize("name", WORK)
def test_as_for_float64(name, dtype):
    assert_as_float64(WORK[name], dtype)


def test_far_numbers_are_not_rounded_to_zero_or_infinity():
    for work in [
        lambda f: f.a.replace(FAR, 5),
        lambda f: f.a.between(1e-60, 1e300),
        lambda f: f.a.sort_values().searchsorted(FAR, "left"),
        lambda f: f.a.sort_values().searchsorted(FAR, "right"),
    ]:
        assert_as_float64(work, "double32")


@BOTH_DTYPES
@pytest.mark.filterwarnings("ignore:You are merging on int and float")
@pytest.mark.parametrize("how", ["inner", "left", "outer"])
@pytest.mark.parametrize("other", ["int64", "uint8", "Int64", "float32", "float64", "Float64"])
def test_merges(other, how, dtype):
    right = pd.DataFrame({"a": pd.array([4, 0, 9, 3], other), "c": range(4)})
    assert_as_float64(lambda f: f.merge(right, how=how), dtype)
    assert_as_float64(lambda f: right.merge(f[f.a != np.inf], how=how), dtype)
    assert_as_float64(lambda f: f.merge(right.assign(key=1), how=how), dtype)


@BOTH_DTYPES
@pytest.mark.parametrize("other", ["double32", double32, "int64", "Int64"])
@pytest.mark.parametrize("keys", [[W - 1, W, W + 1], [W + 1, W - 1, W]], ids=["sorted", "unsorted"])
def test_merges_use_both_words(keys, other, dtype):
    left = pd.DataFrame({"a": keys}).astype(dtype)
    right = pd.DataFrame({"a": [W, W + 1], "c": [0, 1]}).astype({"a": other})
    merged = left.merge(right).sort_values("c")
    assert (exact(merged.a.to_numpy()), merged.c.tolist()) == ([W, W + 1], [0, 1])


def test_a_float_label_is_found_by_rule_and_not_by_luck():
    floats = np.arange(1, 2000) / 7
    index = pd.Index(double32(floats))
    assert [index.get_loc(label) for label in floats.tolist()] == list(range(len(floats)))
    is_exact = np.array(exact(index.to_numpy())) == floats
    assert 0 < is_exact.sum() < len(floats)
    assert np.array_equal(index.get_indexer(floats) >= 0, is_exact)
    assert len(index.to_frame(name="a").merge(pd.DataFrame({"a": floats[::-1]}))) == is_exact.sum()


def test_a_plain_column_keeps_both_words():
    x = raw([1, 1, 2, 1], [2.0**-100, 0, 0, 2.0**-100])
    plain = pd.Series(x, pd.MultiIndex.from_arrays([[0, 0, 1, 2], [0, 1, 0, 0]]))
    assert_same(plain.groupby(level=0).sum().to_numpy(), raw([2, 2, 1], [2.0**-100, 0, 2.0**-100]))
    assert_same(plain.unique(), x[:3])
    assert_same(plain.unstack()[0].to_numpy(), x[[0, 2, 3]])
    assert_same(pd.Index(x).to_numpy(), x)


def test_a_warning_of_pandas_still_names_the_caller():
    with pytest.warns(UserWarning, match="merging on int and float") as caught:
        pd.DataFrame({"a": [1]}).merge(pd.DataFrame({"a": [1.5]}))
    assert [warning.filename for warning in caught] == [__file__]
