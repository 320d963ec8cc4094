"""Order by exact value, with NaN last."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from oracle import assert_same, close_to, everything, exact, operands, raw, words
from programs import ROOT, python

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


def test_byte_swapped_keys():
    x = sample(200)
    swapped, rank = x.astype(x.dtype.newbyteorder()), ranks(x)
    assert np.array_equal(np.lexsort((swapped[::-1], swapped)), np.lexsort((rank[::-1], rank)))
    assert np.array_equal(swapped.argsort(kind="stable"), rank.argsort(kind="stable"))


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.5.0", reason="no descending sorts")
@pytest.mark.parametrize("count", [1, 7, 1000])
@pytest.mark.parametrize("stable", [False, True])
def test_descending_sorts(count, stable):
    x = sample(count)
    order = np.argsort(np.where(np.isnan(x), np.nan, ranks(x)), descending=True, stable=True)
    options = {"descending": True, "stable": stable}
    for result in (np.sort(x, **options), x[np.argsort(x, **options)]):
        assert np.array_equal(ranks(result), ranks(x)[order])
        assert sorted(result.view(np.uint64)) == sorted(x.view(np.uint64))
        if stable:
            assert_same(result, x[order])


@pytest.mark.parametrize("kind", ["quicksort", "stable"])
def test_an_array_holds_only_its_own_values_while_it_is_sorted(kind):
    x = operands(1, 500_000, 0, 3, signed=False)
    high_words = x.view(np.float32)[::2000]
    with ThreadPoolExecutor(1) as pool:
        sorting = pool.submit(lambda: [x.sort(kind=kind) for _ in range(3)])
        while not sorting.done():
            assert all(1 <= word < 16 for word in high_words.tolist())
    assert (x[:-1] <= x[1:]).all()


@pytest.mark.no_sanitizer
@pytest.mark.skipif(sys.platform != "linux", reason="it limits memory through /proc and setrlimit")
def test_a_sort_with_no_memory_for_its_keys():
    script = """
import resource, numpy as np
from oracle import everything
x = np.tile(everything(1, 10_000), 600)
want = [np.sort(x)]
options = [{}]
if np.lib.NumpyVersion(np.__version__) >= "2.5.0":
    options.append({"descending": True})
    want.append(np.sort(x, descending=True))
with open("/proc/self/statm") as file:
    used = int(file.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + x.nbytes // 4, -1))
for how, result in zip(options, want):
    x.sort(**how)
    assert (x.view("u8") == result.view("u8")).all()
"""
    python(script, cwd=ROOT / "tests" / "support")
