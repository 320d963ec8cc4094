"""Compaction, writes through an index, and histograms. Any FallbackWarning is an error here."""

import copy
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import orders
import pytest
from oracle import everything
from pinned import full_width
from random_programs import bits, order_of

from double32_dtype import double32
from double32_dtype.device.kernel import status

RNG = np.random.default_rng(0)

# Each has the number of bins, and keys that take one of the routes to their runs.
KEYS = {
    "short runs": (700, RNG.integers(700, size=3000)),
    "few bins": (3, RNG.integers(3, size=7001)),
    "few keys": (9000, RNG.integers(40, size=300) * 200),
    "skewed": (900, np.minimum(RNG.zipf(1.6, 9000), 900) - 1),
    "few bins used": (900, RNG.integers(4, size=9000) * 290),
    "one bin": (600, np.full(4500, 17)),
    "one key": (5, np.array([3])),
}


def assert_same(got, want):
    assert (got.shape, got.dtype) == (want.shape, want.dtype)
    assert bits(np.asarray(got)).tobytes() == bits(want).tobytes()


def check(gpu, program, *operands):
    assert_same(program(*map(gpu.array, operands)), program(*map(np.copy, operands)))


def on_device(gpu, index):
    """An index whose values the host does not have."""
    return gpu.array(index - 1) + 1


def cost_of(gpu, action):
    gpu.synchronize()
    before = copy.copy(gpu.queue.driver.counts)
    result = action()
    gpu.queue.submit()
    after = gpu.queue.driver.counts
    del result
    return type(after)(
        *(x - y for x, y in zip(*(vars(z).values() for z in (after, before)), strict=True))
    )


def test_a_mask_compacts_every_length(any_device):
    for length in (1, 127, 128, 129, 16383, 16384, 20001):
        x = everything(length, length)
        for share in (0, 0.3, 1):
            mask = np.random.default_rng(length).random(length) < share
            check(any_device, lambda x, mask: x[mask], x, mask)
            check(any_device, np.flatnonzero, mask)


@pytest.mark.parametrize(
    "select",
    [
        lambda x: x[x > 0],
        lambda x: x.T[::-1][x.T > 0],
        lambda x: x[x[..., 0] > 0],
        lambda x: x.T[x[0, 0] > 0],
        lambda x: x[:, x[0] > 0],
        lambda x: x[x[:, 0, 0] > 0, 2],
        lambda x: np.argwhere(np.maximum(x, 0)),
        lambda x: x.repeat((x[0, :, 0] > 0) * 3 + (x[1, :, 0] > 0), 1),
        lambda x: x.compress(x[0, :, 0] > 0, 1),
    ],
)
def test_masks_on_any_axes(eager_or_lazy, select):
    x = full_width("masks", 9 * 11 * 5).reshape(9, 11, 5)
    check(eager_or_lazy, select, x)
    assert order_of(select(eager_or_lazy.array(x))) == order_of(select(x))


def test_compaction_fetches_only_the_count(lazy):
    x = lazy.array(full_width("count", 50_000)) * 2
    cost = cost_of(lazy, lambda: x[x > 0].copy().shape)
    assert cost.waits == 1
    assert cost.bytes_down + cost.bytes_up < 200


@pytest.mark.parametrize("name", KEYS)
def test_repeated_indices_are_taken_in_numpy_s_order(any_device, name):
    bins, keys = KEYS[name]
    keys = np.where(np.arange(keys.size) % 3, keys, keys - bins)
    x, values = full_width("bins", bins), full_width(name, keys.size)
    a, index, terms = any_device.array(x), on_device(any_device, keys), any_device.array(values)
    np.add.at(a, index, terms), np.add.at(x, keys, values)
    assert_same(a, x)
    a[index], x[keys] = terms, values
    assert_same(a, x)


@pytest.mark.parametrize(
    ("ufunc", "dtype"),
    [
        (np.add, np.int64),
        (np.subtract, np.int32),
        (np.maximum, double32),
        (np.add, np.float32),
        (np.logical_xor, np.bool_),
    ],
)
def test_other_ufuncs_on_long_runs(eager_or_lazy, ufunc, dtype):
    def program(x, keys, values):
        ufunc.at(x, keys, values)
        ufunc.at(x[::-1, 1], keys, dtype(1))
        return x

    bins, keys = KEYS["skewed"]
    x, values = (np.random.default_rng(n).normal(0, 99, (n, 2)) for n in (bins, keys.size))
    x, values = (y > 0 if dtype is np.bool_ else y.astype(dtype) for y in (x, values))
    check(eager_or_lazy, program, x, keys, values)


@pytest.mark.parametrize(
    "key",
    [
        lambda i, j: (i, j),
        lambda i, j: (slice(None), j),
        lambda i, j: (i[:, None], slice(1, 4), j[:6] % 3),
        lambda i, j: (slice(None, None, -2), j, 1),
        lambda i, j: (slice(None), j[:7] > 2),
    ],
)
def test_indices_on_any_axes_of_a_view(eager_or_lazy, key):
    def program(x, i, j):
        view = x.T[::-1, 1:]
        view[key(i, j)] = view[key(i, j)][::-1] * 3
        np.subtract.at(view, key(i, j), view[key(i, j)])
        return x

    i, j = np.random.default_rng(1).integers(-5, 5, (2, 40))
    check(eager_or_lazy, program, full_width("view", 4 * 8 * 6).reshape(4, 8, 6), i, j)


def test_values_in_doubt_are_added_in_order_too(gpu):
    def program(x, keys, values):
        with np.errstate(all="ignore"):
            np.add.at(x, keys, values)
            x[keys[:99]] = values[:99] * 0.5
        return x

    bins, keys = KEYS["skewed"]
    values = full_width("doubt", keys.size)
    values[::50] = np.ldexp(values[::50], -120)
    values[1], values[keys == 7] = np.inf, values[0]
    check(gpu, program, np.zeros(bins, double32), keys, values)


def on_skewed_keys(x, keys):
    """A little of everything, on products that are in doubt on WebGPU."""
    y, sums, last = x * x * x, x[:900].copy(), x[:900].copy()
    np.add.at(sums, keys, y)
    last[keys] = y * x
    return np.sort(y), np.argsort(y * x, stable=True), y[y > x], np.bincount(keys), sums, last


@pytest.mark.parametrize(
    ("backend", "limits"), [("webgpu", {"buffers": 7}), ("cuda", {"piece": 4096})]
)
def test_launches_may_be_cut_and_sent_again(new_device, monkeypatch, backend, limits):
    gpu = new_device(backend, lambda x: setattr(x, "target", replace(x.target, **limits)))
    monkeypatch.setattr(status, "MOST_THREADS", 2048)
    keys, x = KEYS["skewed"][1], full_width("cut", 9000)
    x[::97] = np.ldexp(x[::97], -40)
    gots = on_skewed_keys(gpu.array(x), gpu.array(keys))
    for got, want in zip(gots, on_skewed_keys(x, keys), strict=True):
        assert_same(got, want)
    assert gpu.queue.tally.redone or backend == "cuda"


@pytest.mark.parametrize(
    "call",
    [
        lambda x, keys: np.argsort(x),
        lambda x, keys: x[x > 0].copy().shape,
        lambda x, keys: np.add.at(x, keys, x),
        lambda x, keys: np.bincount(keys % 3, x),
    ],
)
def test_scratch_memory_is_a_few_copies(new_device, call):
    gpu = new_device("cuda")
    x, keys = gpu.array(RNG.normal(size=2**15)) * 2, on_device(gpu, RNG.integers(2**15, size=2**15))
    gpu.synchronize()
    before, result = gpu.queue.pool.allocated, call(x, keys)
    gpu.queue.submit()
    del result
    assert gpu.queue.pool.allocated - before <= 5 * x.nbytes


def test_small_work_has_the_same_bits_on_the_host(new_device):
    def program(x, keys):
        return *on_skewed_keys(x, keys), np.bincount(keys, x), np.histogram(x, 5, weights=x)[0]

    x, keys, results = full_width("small", 3000), KEYS["skewed"][1][:3000], []
    for small in (0, 4096):
        gpu = new_device("cuda")
        gpu.queue.small = small
        results.append(
            [np.asarray(y, double32) for y in program(gpu.array(x).astype(float), gpu.array(keys))]
        )
        assert bool(gpu.queue.driver.counts.launches) != bool(small)
    for got, want in zip(*results, strict=True):
        assert_same(got, want)


@pytest.mark.parametrize("bad", [700, -701, 2**32 + 1])
@pytest.mark.parametrize("write", [np.add.at, lambda x, i, v: x.__setitem__(i, v)])
@pytest.mark.parametrize("count", [30, 3000])
def test_a_bad_index_raises_at_once_and_writes_nothing(lazy, bad, write, count):
    x, keys = full_width("bad", 700), KEYS["short runs"][1][:count].copy()
    a, keys[-2] = lazy.array(x) * 1, bad
    for index in (keys, *[on_device(lazy, keys)] * 2):
        with pytest.raises(IndexError, match="out of bounds for axis 0 with size 700"):
            write(a, index, 1)
        assert_same(a, x)


@pytest.mark.parametrize("write", [np.add.at, lambda x, i, v: x.__setitem__(i, v)])
def test_an_index_stays_on_the_device_and_is_sorted_once(lazy, write):
    x, index = lazy.array(np.zeros(5000)) + 1, on_device(lazy, RNG.integers(5000, size=20_000))
    first, second = (cost_of(lazy, lambda: write(x, index, 0.5)) for _ in range(2))
    assert first.waits == 1
    assert first.bytes_down + first.bytes_up < 200
    assert (second.waits, second.launches) == (0, 1)
    index[0] = 5000
    with pytest.raises(IndexError):
        write(x, index, 0.5)


def test_an_index_is_sorted_again_if_memory_ran_out(new_device, monkeypatch):
    gpu, keys = new_device("cuda"), KEYS["short runs"][1]
    driver, index = gpu.queue.driver, on_device(gpu, keys)
    lost, x = gpu.array(np.zeros(700, int)), gpu.array(np.zeros(700, int))
    np.add.at(lost, index, 1)  # which has counted the keys, but has yet to sort them
    with monkeypatch.context() as patch:
        patch.setattr(driver, "allocate", Mock(side_effect=MemoryError))
        with pytest.raises(MemoryError):
            np.asarray(lost)
    np.add.at(x, index, 1)
    assert_same(x, np.bincount(keys, minlength=700))


@pytest.mark.parametrize("name", KEYS)
def test_bincount(any_device, name):
    bins, keys = KEYS[name]
    check(any_device, np.bincount, keys)
    check(any_device, lambda keys: np.bincount(keys, minlength=bins + 2), keys.astype(np.int32))
    weights, want = full_width(name, keys.size), np.zeros(keys.max() + 1, double32)
    np.add.at(want, keys, weights)
    assert_same(np.bincount(any_device.array(keys), any_device.array(weights)), want)


def test_a_full_bin_of_float64_weights_is_added_in_blocks(any_device):
    lengths = [512, 0, 513, 300, 65_537]
    keys = np.random.default_rng(2).permutation(np.repeat(np.arange(5), lengths))
    weights = full_width("blocks", keys.size)
    got = np.bincount(any_device.array(keys), any_device.array(weights).astype(np.float64))
    assert got.dtype == np.float64
    for number, words in enumerate(np.asarray(got, double32).view(np.float32).reshape(-1, 2)):
        terms = [*map(tuple, weights[keys == number].view(np.float32).reshape(-1, 2))]
        in_turn = orders.in_turn([(orders.ZERO, orders.ZERO), *terms])[-1]
        assert tuple(words) == (orders.total_in_blocks(terms) if len(terms) > 512 else in_turn)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda n: np.bincount(n - 1), ValueError),
        (lambda n: np.bincount(n / 2), TypeError),
        (lambda n: np.bincount(n, n[1:]), ValueError),
        (lambda n: np.bincount(n, minlength=-1), ValueError),
        (lambda n: n.repeat(n - 1), ValueError),
        (lambda n: np.histogram(n, 0), ValueError),
        (lambda n: np.histogram(n, [2, 1]), ValueError),
        (lambda n: np.histogram(n, 3, (2, 1)), ValueError),
        (lambda n: np.histogram(n + np.nan), ValueError),
        (lambda n: np.histogram(n, weights=n[1:]), ValueError),
    ],
)
def test_a_wrong_count_raises_numpy_s_error(lazy, call, error):
    for n in (np.arange(9), lazy.array(np.arange(9))):
        with pytest.raises(error):
            call(n)


@pytest.mark.parametrize("dtype", [double32, np.float64, np.float32, np.int64])
@pytest.mark.parametrize(
    "options", [{}, {"bins": 16, "range": (-4, 4)}, {"bins": [-3, -1, -1, 0.5, 2, 2]}]
)
def test_histograms_count_as_numpy_does(eager_or_lazy, dtype, options):
    x = np.round(np.random.default_rng(3).normal(0, 2, (70, 50)) * 4) / 4  # many lie on edges
    x[0, :2] = -10, 10
    x = x.clip(-10, 10).astype(dtype)
    if options and dtype is not np.int64:
        x[1, :3] = np.nan, np.inf, -np.inf
    (counts, edges), want = (
        np.histogram(eager_or_lazy.array(x), **options),
        np.histogram(x, **options),
    )
    assert_same(counts, want[0])
    np.testing.assert_allclose(np.asarray(edges, float), want[1].astype(float), 2.0**-46, 2.0**-44)


@pytest.mark.parametrize("options", [("auto",), ("scott", (-1, 2))])
def test_the_number_of_bins_is_estimated_on_the_device(lazy, options):
    x = np.random.default_rng(6).normal(size=3000)
    assert_same(np.histogram(lazy.array(x), *options)[0], np.histogram(x, *options)[0])


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64])
@pytest.mark.parametrize("density", [False, True])
def test_weighted_histograms(eager_or_lazy, dtype, density):
    x, weights = np.random.default_rng(4).uniform(1, 9, (2, 4000))
    weights = weights.astype(dtype)
    want = np.histogram(x, 5, (2, 7), density, weights)[0]
    got = np.histogram(eager_or_lazy.array(x), 5, (2, 7), density, weights)[0]
    bound = 2.0**-22 if dtype is np.float32 else 2.0**-43
    np.testing.assert_allclose(np.asarray(got), want, rtol=bound, strict=True)


@pytest.mark.parametrize("options", [{}, {"bins": [4, [0, 1, 5]], "density": True}])
def test_histograms_of_several_coordinates(eager_or_lazy, options):
    x, y, weights = np.random.default_rng(5).integers(0, 41, (3, 2000)) / 8
    a, b = eager_or_lazy.array(x), eager_or_lazy.array(y)
    for w in (None, weights):
        found = np.histogram2d(a, b, weights=w, **options)
        for got, want in zip(found, np.histogram2d(x, y, weights=w, **options), strict=True):
            np.testing.assert_allclose(np.asarray(got), want, rtol=2.0**-44)
    points = np.stack([x, y, weights], 1)
    assert_same(np.histogramdd(eager_or_lazy.array(points), 5)[0], np.histogramdd(points, 5)[0])
