"""Selections by a mask: what stays lazy, what it costs, and that nobody can tell."""

import copy
import operator
import pickle
import threading
import warnings

import numpy as np
import pytest
from device_programs import assert_same_bits, uniform
from random_programs import bits, order_of
from replaying import replaying_device
from test_counts import counting

import double32_dtype.numpy as dnp
from double32_dtype import device, double32
from double32_dtype.device.lower import selected
from double32_dtype.device.ops.ufuncs import ON_LONGS, ON_PAIRS
from double32_dtype.device.runtime import recording


def assert_same(got, want):
    assert (got.shape, got.dtype) == (want.shape, want.dtype)
    assert np.array_equal(bits(np.asarray(got)), bits(want))


def operands():
    x, y = uniform(2, 12, 5)
    return x.copy(), y.copy(), np.arange(60).reshape(12, 5) % 7 - 3


def written_twice(x, y, n):
    x[x > 0] = x[x > 0] ** -1.5


def written_out_at_length(x, y, n):
    x[~((abs(y) < 0.7) & (n[::-1] > 0))] = y[~((abs(y) < 0.7) & (n[::-1] > 0))] * 2


def against_a_mean(x, y, n):
    x[x > x.mean()] = x[x > x.mean()] - y.max() * y[x > x.mean()]


def in_place(x, y, n):
    m = n != 0
    x[m] /= n[m]
    n[m] //= n[m] * 2
    y[m] *= np.float32(2) - x[m]


def functions(x, y, n):
    m = x > 0
    y[m] = np.where(y[m] > 0, np.log(x[m]), np.clip(y[m].real.copy(), -0.5, 0.1))
    x[m] = np.round(np.modf(x[m].clip(0.3) * 5)[0], 2)


def casts(x, y, n):
    with np.errstate(all="ignore"):
        huge = x / (n > 0)
    n[n > 0] = huge[n > 0].astype(np.int32) + 1
    n[n > 0] = huge[n > 0] * 4
    n[x > 0] = n[x > 0] * np.isfinite(huge[x > 0])


def rows(x, y, n):
    m = n[:, 0] > 0
    x[m] += y[m] * y[0] / n[m, :1] + [1, 2, 3, 4, 5]
    y[m] = y[m, 2, None] * 2
    n[m] = n[0]


def columns(x, y, n):
    m = x[:, 1] > 0
    x[m, 0] = np.sqrt(x[m, 1]) + y[m, -1]
    y[m, ::2] *= -1
    y[m, 1] = 7
    n[3, n[3] > 0] -= 1


def transposed(x, y, n):
    x.T[y.T > 0] = y.T[y.T > 0] + x[::-1].T[y.T > 0]


def own_mask(x, y, n):
    m = x > 0
    m[m] = y[m] > 0
    n[m] = 100


UPDATES = [
    written_twice, written_out_at_length, against_a_mean, in_place, functions, casts, rows, columns,
    transposed, own_mask,
]  # fmt: skip


@pytest.mark.parametrize("update", UPDATES)
def test_an_update_needs_no_wait(lazy, update):
    wants, gots = operands(), [*map(lazy.array, operands())]
    update(*wants)
    with counting(lazy) as cost:
        update(*gots)
    assert cost.waits == 1  # that of the end
    for got, want in zip(gots, wants, strict=True):
        assert_same(got, want)


def test_the_namespace_keeps_selections_lazy(lazy):
    x, half = lazy.array(uniform(50)), lazy.array(uniform(50)).max() / 2
    m, want = x > 0, dnp.where(x > 0, half * dnp.sqrt(abs(x)).clip(0.2, 0.4), x)
    with counting(lazy) as cost:
        x[m] = dnp.where(half > 0, half * dnp.clip(dnp.sqrt(dnp.asarray(x[m])), 0.2, 0.4), 0)
    assert cost.waits == 1
    assert_same(x, np.asarray(want))


def test_scipys_ufuncs_keep_selections_lazy(lazy):
    special, x = pytest.importorskip("scipy.special"), lazy.array(uniform(50))
    m, y = x > 0, x.copy()
    with counting(lazy) as cost:
        y[m] = special.erf(special.logit(x[m]))
    assert cost.waits == 1
    assert_same(y, np.asarray(np.where(m, special.erf(special.logit(abs(x))), x)))


def test_complex_updates(lazy):
    rng = np.random.default_rng(0)
    c = lazy.array(rng.uniform(-2, 1, 64) + 1j * rng.uniform(-1, 1, 64))
    z, want = c.copy(), c.copy()
    with counting(lazy) as cost:
        for _ in range(12):  # without the mask, that would overflow
            z[abs(z) < 2] = z[abs(z) < 2] ** 2 + c[abs(z) < 2]
        m = c.real > 0
        z[m] *= c[m].conj() + z[m].imag
        z.real[m] = z[m].real + abs(z[m])
    assert cost.waits == 1
    for _ in range(12):
        want = np.where(abs(want) < 2, want**2 + c, want)
    want = np.where(m, want * (c.conj() + want.imag), want)
    want.real = np.where(m, want.real + abs(want), want.real)
    assert np.array_equal(np.asarray(z), np.asarray(want))


def test_a_batch_may_end_anywhere_in_a_line(lazy, monkeypatch):
    for length in range(8, 24, 3):
        monkeypatch.setattr(recording.RecordingQueue, "is_due", lambda queue: True)
        monkeypatch.setattr(recording, "ENOUGH", length + 8)
        monkeypatch.setattr(selected.Mask, "compact", None)
        x, want = lazy.array(uniform(40)), uniform(40)
        for a in (x, want):
            for _ in range(6):
                a[1:][abs(a[1:]) > 0.1] = a[:-1][abs(a[1:]) > 0.1] * 0.9
        assert_same(x, want)


def changed_between(x, y):
    chosen = y[x > 0]
    x[:] = x[::-1].copy()
    y[x > 0] = chosen


def mask_changed_between(x, y):
    m = x > 0
    chosen = y[m]
    m[:] = m[::-1].copy()
    y[m] = chosen


OTHER_MASKS = [
    changed_between,
    mask_changed_between,
    lambda x, y: operator.setitem(y, x > 0, y[x < 0]),
    lambda x, y: operator.setitem(y, x > 0, y[x[::-1] > 0]),
    lambda x, y: operator.setitem(y, x * 1 > 0, y[x * -1 > 0]),
    lambda x, y: operator.setitem(y[1:], x[1:] > 0, y[1:][x[:-1] > 0] + y[1:][x[1:] > 0]),
]


@pytest.mark.parametrize("update", OTHER_MASKS)
def test_masks_that_only_have_the_same_count(lazy, update):
    x, y = np.array([-1, 1, 1, -1, 1, -1, 1, -1], double32), uniform(8)
    got = lazy.array(y)
    update(lazy.array(x), got)
    update(x, y)
    assert_same(got, y)


def test_the_elements_left_out_are_silent(gpu):
    x = np.array([4, 0, -1, np.nan, np.inf, 3e38, 1e-40, 0.25] * 8, double32)
    got, m = gpu.array(x), gpu.array(np.resize([True, *[False] * 6, True], 64))
    gpu.synchronize()
    before = gpu.queue.tally.redone
    got[m] = 1 / np.sqrt(got[m] * 4) + got[m].astype(int)
    x[0::8], x[7::8] = 4.25, 1
    assert_same(got, x)
    assert gpu.queue.tally.redone == before


def test_no_ufunc_has_an_error_where_nothing_is_selected():
    gpu = replaying_device()
    none = gpu.array(np.zeros(4, bool))
    real, whole = gpu.array([np.inf, 0, -3e38, 7], double32), gpu.array([0, -1, -(2**63), 7])
    with np.errstate(all="raise"):
        for x, ufuncs in (real, ON_PAIRS), (whole, ON_LONGS):
            for ufunc in ufuncs.keys() - {np.ldexp}:
                results = ufunc(x[none], *[0] * (ufunc.nin - 1))
                assert all(y.is_lazy for y in (results if ufunc.nout > 1 else [results]))
        z = gpu.array([np.inf, 0, 1, 3j])
        assert all(y.is_lazy for y in (1 / z[none], np.log(z[none]), np.arctanh(z[none])))


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda s: 1 / s, "divide by zero"),
        (lambda s: np.log(s - 1), "invalid value"),
        (lambda s: (s + 2) * double32(3e38), "overflow"),
    ],
)
def test_the_selected_elements_warn(lazy, work, message):
    x = lazy.array([0.0, 3, 9, 9])
    x[x < 5] = work(x[x < 5])
    with pytest.warns(RuntimeWarning, match=message):
        lazy.synchronize()
    x = lazy.array([0.0, 3, 9, 9])
    with np.errstate(all="raise"), pytest.raises(FloatingPointError, match=message):
        work(x[x < 5])


@pytest.mark.parametrize("dtype", [double32, complex])
@pytest.mark.parametrize(
    "write",
    [
        lambda x: x.fill(9),
        lambda x: operator.setitem(x, slice(1, 5), 9),
        lambda x: operator.setitem(x.real, [0, 2, 3], 9),
        lambda x: operator.imul(x, 2),
        lambda x: np.add.at(x, [0, 2, 3], 9),
        lambda x: x.put([0, 2, 3], 9),
    ],
)
@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
def test_a_selection_holds_its_source_and_mask_as_they_were(lazy, write, dtype):
    values = (np.arange(16) * (1 + 2j if dtype is complex else 1)).astype(dtype)
    x, m = lazy.array(values)[::2], lazy.array(np.arange(8) != 1)
    first, second = x[m], x[m]
    write(x)
    m[2:] = False
    assert np.array_equal(np.asarray(first + 1), values[::2][np.arange(8) != 1] + 1)
    assert np.array_equal(np.asarray(second), values[::2][np.arange(8) != 1])


def test_a_selection_outlives_a_view_that_goes_stale(lazy):
    x = lazy.array(np.arange(8.0))
    view = x.view(complex)
    chosen = view[view.real > 1]
    x[0] = 5
    assert chosen.tolist() == [2 + 3j, 4 + 5j, 6 + 7j]


def test_a_write_to_a_selection_reaches_its_views_and_not_its_source(lazy):
    z = lazy.array([1 + 1j, -1, 2 + 3j])
    chosen, other = z[z.real > 0], z[z.real > 0]
    real, imag = chosen.real, chosen.imag
    chosen += 1
    imag *= 2
    assert chosen.is_lazy
    real[0] = 7
    assert (chosen.tolist(), real.tolist()) == ([7 + 2j, 3 + 6j], [7, 3])
    assert (z.tolist(), other.tolist()) == ([1 + 1j, -1, 2 + 3j], [1 + 1j, 2 + 3j])


USES = [
    len, repr, list, lambda s: s.shape, lambda s: s.strides, lambda s: s.T, lambda s: s[::-1],
    lambda s: s.sum(0), lambda s: s[s > 0.5], lambda s: s + np.arange(len(s))[:, None],
    lambda s: s @ s.T, lambda s: pickle.loads(pickle.dumps(s)), copy.copy, copy.deepcopy,
    lambda s: s.copy("F"), lambda s: np.concatenate([s, s]), lambda s: s.astype(np.int64, "F"),
    lambda s: np.add(s, 1, out=np.zeros_like(s)), lambda s: s * s[:, 0][:, None],
    lambda s: (s.base, s.flags.owndata, s.flags.c_contiguous, s.ndim, s.size),
]  # fmt: skip


@pytest.mark.parametrize("use", USES)
def test_any_other_use_sees_an_ordinary_array(use):
    x, m = uniform(6, 3), np.array([1, 0, 1, 1, 0, 1], bool)
    chosen = replaying_device().array(x)[m] * 2
    assert isinstance(chosen, device.Array)
    assert chosen.is_lazy
    got, want = use(chosen), use(x[m] * 2)
    if isinstance(want, np.ndarray):
        assert_same(got, want)
        assert order_of(got) == order_of(want)
    else:
        assert repr(got) == repr(want)
    assert len(chosen) == 4
    assert type(chosen) is device.Array


def test_layouts_are_numpys():
    x, row, m = uniform(4, 3, 5), uniform(5, 3).T, np.array([1, 0, 1, 1], bool)
    for source in (x, np.asfortranarray(x), x[:, ::-1], x[:, :1]):
        on_device = replaying_device().array(source)
        for use in (lambda a: a[m], lambda a: -a[m], lambda a: a[m] + row, lambda a: a[m, :, 0]):
            assert_same(use(on_device), use(source))
            assert order_of(use(on_device)) == order_of(use(source))


def test_bad_input_gets_numpys_errors():
    x, m = replaying_device().array(uniform(6, 3)), np.array([1, 0, 1, 1, 0, 1], bool)
    with warnings.catch_warnings(action="ignore", category=device.FallbackWarning):
        with pytest.raises(ValueError, match=r"\(4,3\) \(4,2\)"):
            x[m] + x[m, :2]
        with pytest.raises(ValueError, match=r"\(4,3\) \(4,\)"):
            x[m] + x[m, 0]
        with pytest.raises(ValueError, match="broadcast"):
            x[m] = x[m, :2]
        with pytest.raises(ValueError, match="broadcast"):
            x[m, :1] += x[m]
        with pytest.raises(IndexError, match="boolean index did not match"):
            x[m[1:]]
        with pytest.raises(TypeError, match="Cannot cast"):
            x.astype(int)[m] += 0.5
        chosen = x[m]
        chosen.flags.writeable = False
        with pytest.raises(ValueError, match="read-only"):
            chosen += 1
    assert not hasattr(x[m], "missing")


def test_the_selections_by_one_mask_fetch_one_count(lazy):
    x, y = map(lazy.array, uniform(2, 20_000))
    m = x > 0
    with counting(lazy) as cost:
        a, b = x[m], y[m] * 2
        assert len(a) == len(b) == len(a + b)
    assert cost.waits <= 3
    assert cost.bytes_down < 1000


def test_one_wait_counts_every_pending_mask(lazy):
    values = uniform(20_000)
    x = lazy.array(values)
    with counting(lazy) as cost:
        spoiled = x[x[(x > 0) + 20_000] > 0]
        groups = [x[x > bound] for bound in (-0.5, 0, 0.5)]
        assert [*map(len, groups)] == [(values > bound).sum() for bound in (-0.5, 0, 0.5)]
        assert lazy.queue.driver.counts.waits - cost.before.waits == 1
        with pytest.raises(IndexError):
            len(spoiled)
    assert_same_bits(groups[2], values[values > 0.5])


def test_a_small_mask_of_large_rows_is_counted_on_the_host(lazy, monkeypatch):
    monkeypatch.setattr(lazy.queue, "small", 100)
    x, mask = lazy.array(uniform(9, 500)) * 2, lazy.array(np.arange(9) % 3 == 0)
    with counting(lazy) as cost:
        assert len(x[mask]) == 3
    assert cost.waits == 1  # that of the end


def test_few_selections_stay_lazy(lazy):
    x, labels = lazy.array(np.arange(200.0)), lazy.array(np.arange(200) % 50)
    spoiled = x[x[labels + 1000] > 0]
    groups = [x[labels == i] for i in range(50)]
    assert sum(group.is_lazy for group in groups) <= selected.MOST_LAZY
    assert [group.tolist() for group in groups] == np.arange(200).reshape(4, 50).T.tolist()
    with pytest.raises(IndexError):
        len(spoiled)


def test_threads_share_selections(lazy):
    x = lazy.array(np.arange(64.0))
    chosen, found = [x[x >= i] for i in range(8)], []

    def use():
        x[:8] += 1
        found.append([(s + 1).tolist() for s in chosen])

    threads = [threading.Thread(target=use) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [[[*range(i + 1, 65)] for i in range(8)]] * 3


def test_small_work_stays_on_the_host(lazy, monkeypatch):
    monkeypatch.setattr(lazy.queue, "small", 100)
    for values in (np.arange(6.0), np.arange(6) * (1 + 2j), np.arange(6)):
        want = values.reshape(3, 2)
        got, m = lazy.array(want), np.array([True, False, True])
        with counting(lazy) as cost:
            for x, mask in (want, m), (got, lazy.array(m)):
                chosen = x[::-1][mask]
                x[mask] = chosen * chosen
                x.real[x.real > 20] = -1
                x[mask] += x[1]
        assert type(chosen) is device.Array
        assert not cost.launches
        assert (got.dtype, chosen.dtype, got.tolist()) == (want.dtype, want.dtype, want.tolist())
        with pytest.raises(ValueError, match="shape mismatch"):
            got[mask] = got
        assert got.tolist() == want.tolist()


def test_a_small_write_leaves_what_the_device_has_yet_to_read(lazy, monkeypatch):
    monkeypatch.setattr(lazy.queue, "small", 10)
    x, large = lazy.array([1.0, 2]), lazy.array(np.zeros((20, 2)))
    total = large + x
    x[x > 1] = 7
    assert (total[0].tolist(), x.tolist()) == ([1, 2], [1, 7])
