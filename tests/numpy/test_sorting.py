"""Order by exact value, with NaN last."""

import numpy as np
import pytest
from oracle import assert_same, close_to, everything, exact, raw, words

from double32_dtype import double32


def sample(count):
    """Many share a high word or a value; zeros and NaNs have both signs."""
    x = np.concatenate([everything(1, count), close_to(2, raw(np.full(count, -1.5)))])
    x = np.concatenate([x, -x, x])
    hi, lo = words(np.random.default_rng(3).permutation(x))
    return raw(hi, np.where((lo == 0) & (np.arange(len(x)) % 2 == 0), -0.0, lo))


def ranks(x):
    """Integers in the same order."""
    finite = np.isfinite(x)
    values = exact(np.where(finite, x, 0))
    beyond = np.nan_to_num(words(x)[0].astype(float), nan=1e301, posinf=1e300, neginf=-1e300)
    keys = [v if ok else float(b) for v, ok, b in zip(values, finite, beyond, strict=True)]
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    return np.array([places[key] for key in keys])


@pytest.mark.parametrize("count", [1, 7, 1000])
@pytest.mark.parametrize("kind", ["quicksort", "heapsort", "stable"])
def test_sort_and_argsort(count, kind):
    x = sample(count)
    order = np.argsort(ranks(x), kind="stable")
    for result in (np.sort(x, kind=kind), x[np.argsort(x, kind=kind)]):
        assert np.array_equal(ranks(result), ranks(x)[order])
        assert sorted(result.view(np.uint64)) == sorted(x.view(np.uint64))
    if kind == "stable":
        assert np.array_equal(np.argsort(x, kind=kind), order)
        assert_same(np.sort(x, kind=kind), x[order])


def test_sort_in_place_for_any_layout():
    x = sample(50)
    on_a_word = np.zeros(2 * len(x) + 1, np.float32)[1:].view(double32)
    for view in (on_a_word, np.zeros(2 * len(x), double32)[::-2], x.astype(x.dtype.newbyteorder())):
        view[:] = x
        view.sort(kind="stable")
        assert_same(view.astype(double32), np.sort(x, kind="stable"))
    columns = np.sort(x.reshape(-1, 6), axis=0, kind="stable")
    assert_same(columns[:, 2], np.sort(x[2::6], kind="stable"))


def test_partition_searchsorted_and_lexsort():
    x = sample(200)
    rank = ranks(x)
    for k in (0, 500, len(x) - 1):
        assert rank[np.argpartition(x, k)[k]] == ranks(np.partition(x, k))[k] == np.sort(rank)[k]
    for side in ("left", "right"):
        assert np.array_equal(
            np.searchsorted(np.sort(x), x, side), np.searchsorted(np.sort(rank), rank, side)
        )
    assert np.array_equal(np.lexsort((x[::-1], x)), np.lexsort((rank[::-1], rank)))
