"""Lazy, mutable arrays behave as NumPy's do. Each trap that they could fall into is here."""

import copy
import io
import pickle
import warnings

import numpy as np
import pytest
from device_programs import assert_same_bits, check, uniform
from programs import ROOT, neighbour

import double32_dtype.numpy as xp
from double32_dtype import device, double32

pytestmark = pytest.mark.filterwarnings("ignore:.*ran on the host")


@pytest.fixture
def gpu(eager_or_lazy):
    return eager_or_lazy


def computed(gpu, values):
    """An array whose values the host does not have."""
    return gpu.array(values).copy()


def test_a_scalar_is_a_snapshot(gpu):
    a = computed(gpu, [1.0, 2.0, 3.0])
    a[0], a[2] = a[2], a[0]
    dt = a[1]
    t = dt
    t += dt
    a[1] = 7
    assert (a.tolist(), float(dt), float(t)) == ([3, 7, 1], 2, 4)
    assert np.isscalar(t)
    assert {4.0: "found"}[t] == "found"
    assert ["a", "b", "c"][a.argmax()] == "b"
    assert [0] * (a > 2).sum() == [0, 0]
    with pytest.raises(TypeError):
        dt[...] = 0
    t[None][0] = 0
    assert t == 4


def test_a_host_array_is_copied_when_it_is_used(gpu):
    x, a = uniform(9000), computed(gpu, uniform(9000, seed=1))
    result, want = a + x, uniform(9000, seed=1) + x
    x[:] = 0
    assert_same_bits(result, want)


def test_a_host_target_is_written_at_once(gpu):
    total, out, a = np.full(3, 0.1), np.zeros(3, double32), computed(gpu, [1.0, 2.0, 3.0])
    before = total
    with warnings.catch_warnings(action="error"):
        total += a
        assert np.multiply(a, 2, out=out) is out
    assert total is before
    assert (total.tolist(), out.tolist()) == ([1.1, 2.1, 3.1], [2, 4, 6])


def test_a_fetch_never_shares_memory(gpu):
    for a in (gpu.array([1.0, 2.0]), computed(gpu, [1.0, 2.0])):
        for _ in range(2):
            np.array(a)[0] = xp.asnumpy(a)[1] = 5
            with pytest.raises(ValueError, match="read-only"):
                np.asarray(a)[0] = 5
        assert a.tolist() == [1, 2]


def test_the_fallback_writes_back_what_numpy_changes(gpu):
    def change(m, v):
        np.fill_diagonal(m, 7)
        m[1].sort()
        np.put(v, [0, 3], [-1, -2])
        np.place(v, v > 0.5, [9, 8])
        np.cumsum(v[::-1], out=v)
        first, second = np.split(v, 2)
        first[0] = 5
        np.trim_zeros(second)[-1] = 6
        return m, v

    check(gpu, change, uniform(4, 4), uniform(8))
    rows = computed(gpu, uniform(6, 2))
    xp.random.default_rng(1).shuffle(rows)
    assert_same_bits(rows, np.random.default_rng(1).permutation(uniform(6, 2)))


def test_the_fallback_refuses_a_write_that_would_be_lost(gpu):
    a = computed(gpu, uniform(2, 3))
    with pytest.raises(ValueError, match="read-only"):
        np.apply_along_axis(lambda row: row.fill(0), 1, a)
    with pytest.raises(ValueError, match="read-only"):
        a.view(np.int32)[0] = 0
    assert_same_bits(a, uniform(2, 3))


def test_only_a_gpu_warns_of_the_fallback(gpu):
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = np.poly(computed(gpu, [2.0, 1.0]))
    assert isinstance(result, device.Array)
    wanted = [] if gpu.backend == "numpy" else [(device.FallbackWarning, "poly", __file__)]
    assert [(w.category, str(w.message).split()[0], w.filename) for w in caught] == wanted


def test_float64_is_worked_out_in_pairs_and_double32_wins(gpu):
    n, x, pairs = computed(gpu, [1, 2, 3]), uniform(3), double32([1, 2, 3])
    results = n / 3, n * 0.1, np.sqrt(n), n.mean(), n.astype(float), np.where(n > 1, 0.1, 0)
    assert {result.dtype for result in results} == {np.dtype(float)}
    assert_same_bits(
        [np.asarray(result, double32) for result in results],
        (pairs / 3, pairs * 0.1, np.sqrt(pairs), pairs[1], pairs, double32([0, 0.1, 0.1])),
    )
    assert_same_bits(gpu.array(x) * np.sqrt(2), x * double32(np.sqrt(2)))
    assert_same_bits(gpu.array(x) + n / 3, x + pairs / 3)


@pytest.mark.parametrize("size", [1e-39, 1e39])
def test_float64_out_of_range_is_refused_as_double32(gpu, size):
    with pytest.raises(ValueError, match="outside the range"):
        gpu.array(np.array([0, size, np.inf]), double32)
    assert gpu.array(np.array([1, 1e-300]), double32).tolist() == [1, 0]


@pytest.mark.parametrize("number", [1e-60, 1e60])
def test_a_python_float_out_of_range_warns_beside_double32(gpu, number):
    with pytest.warns(RuntimeWarning):
        gpu.array([1.0, 2.0], double32) + number


def test_nothing_is_converted_in_silence(gpu):
    series = neighbour("pandas").Series([1.0, np.nan, 2.0])
    masked = np.ma.array(double32([1, 1e20, 2]), mask=[0, 1, 0])
    for x in (masked, series, np.ones((1, 3)).view(np.matrix)):
        with pytest.raises(TypeError, match="lose its meaning"):
            gpu.jit(np.sum)(x)
    with pytest.raises(TypeError, match="lose its meaning"):
        gpu.array([1.0, 2.0, 3.0]) + masked
    with gpu:
        assert xp.sum(masked) == xp.sum(series) == 3


def test_printing_and_copying(gpu):
    x = uniform(2, 3)
    a, file = computed(gpu, x), io.BytesIO()
    assert (repr(a), str(a), f"{a.sum():.5f}", a[0, 1].item()) == (
        repr(x),
        str(x),
        f"{x.sum():.5f}",
        x[0, 1].item(),
    )
    np.save(file, a.T)
    assert_same_bits(np.load(io.BytesIO(file.getvalue())), x.T)
    for other in (pickle.loads(pickle.dumps(a)), copy.deepcopy(a), copy.copy(a), gpu.array(a)):
        other += a
        assert_same_bits((a, other), (x, x + x))
    assert np.isscalar(pickle.loads(pickle.dumps(a.sum())))


def test_a_stored_pickle_opens_where_its_device_is_missing(gpu):
    """It was made on a GPU that no machine has."""
    with gpu:
        a = pickle.loads((ROOT / "tests" / "stored" / "device_array.pickle").read_bytes())
    assert a.device is gpu
    assert_same_bits(a, double32([1, 2, 4]) / 3)


def test_what_was_once_refused(gpu):
    def program(x, n):
        out = np.zeros_like(x[0])
        x.sum(0, None, out)
        empty = device.repeat(3, lambda e: (np.roll(e, 1),), (x[:0],))[0]
        columns = device.repeat(1, lambda a: (a.T * 2,), (x,))[0].sum(0)
        exponents = np.ldexp(x, np.int64(2**32)), (n * 2**-3).astype(double32)
        orders = x.ravel(order="F"), x.copy(order="F").sum(0), np.zeros_like(x, np.int32)
        return out, empty, columns, *exponents, *orders, n < 2**31

    check(gpu, program, uniform(40, 40), np.int32([8, 16, 24]))


def test_no_depth_is_too_much(gpu):
    a = t = computed(gpu, uniform(700))
    for _ in range(600):
        a = a[1:]
    for _ in range(3000):
        t = t + 1e-3
    want = uniform(700)
    for _ in range(3000):
        want = want + 1e-3
    assert_same_bits((a, t), (uniform(700)[600:], want))


def test_operands_on_two_devices_are_refused(host, lazy):
    with pytest.raises(ValueError, match="different devices"):
        host.array(uniform(3)) + lazy.array(uniform(3))
    assert_same_bits(lazy.array(host.array(uniform(3))) * 2, uniform(3) * 2)
