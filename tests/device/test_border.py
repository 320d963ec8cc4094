"""A float64 program's arrays are pairs inside, and float64 to all that looks from outside."""

import io
import pickle
import statistics
import struct
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from complex_pairs import bits, full_width
from lambda_cases import case_id
from programs import ROOT, neighbour

import double32_dtype.numpy as xp
from double32_dtype import device, double32

pytestmark = pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")

VALUES = [[2.5, 9.81, -0.1], [1e-7, 3e20, 0.0]]


@pytest.fixture(autouse=True, params=["host", "device", "small"])
def where(request, open_device, monkeypatch):
    gpu = open_device("numpy" if request.param == "host" else "cuda")
    if request.param == "small":
        monkeypatch.setattr(gpu.queue, "small", 4096)
    with gpu:
        yield gpu


def as_in_numpy(program):
    """Runs it with each import, and compares what it returns or yields, type by type."""
    for got, want in zip(*(list(program(module)) for module in (xp, np)), strict=True):
        if isinstance(want, np.ndarray | np.generic):
            assert (got.dtype, got.tolist()) == (want.dtype, want.tolist())
        else:
            assert got == want


@pytest.mark.parametrize("dtype", [float, "<f8", ">f8", ">i4", ">u2", complex, ">c16", "f4"])
def test_bytes_mean_what_their_dtype_says(dtype, tmp_path):
    def program(np):
        x = (np.array(VALUES if "f" in str(dtype) else [[1, 2, 3], [4, 5, 6]]) * 1).astype(dtype)
        yield from (x.dtype, x.tobytes(), x.T.tobytes("A"), x.copy().tobytes(), x[1:].tobytes())
        yield from (x.byteswap().tobytes(), x.view("u1"), x.dumps(), np.array([1], dtype).tobytes())
        x.tofile(path := tmp_path / np.__name__)
        yield from (path.read_bytes(), np.fromfile(path, dtype), np.frombuffer(x.tobytes(), dtype))
        mapped = np.memmap(path, dtype, "r+", shape=(2, 3))
        mapped[0] = x[1]
        yield from (np.array(mapped), mapped.tobytes())
        np.save(file := io.BytesIO(), x)
        yield from (file.getvalue(), np.load(io.BytesIO(file.getvalue())))
        np.savez(file := io.BytesIO(), x=x)
        yield sys.modules["numpy"].load(io.BytesIO(file.getvalue()))["x"]
        records = np.zeros(3, [("t", np.float64), ("x", dtype)])
        records["t"], records["x"] = np.array(VALUES[0]), x[0]
        yield from (records.tobytes(), np.asarray(records["t"]), np.rec.fromarrays(x).tobytes())

    as_in_numpy(program)


def test_types_and_values_are_float64_s():
    def program(np):
        x = np.array([0.1, 0.7])
        yield from (x.dtype == np.dtype(float), np.float64 is sys.modules["numpy"].float64)
        yield from (
            isinstance(x.sum(), float),
            float(x[0]),
            x.tolist(),
            repr(x),
            f"{x[1]}",
            x.item(0),
        )
        yield from (x.astype(str), x.astype(object), np.frombuffer(struct.pack("d", 9.81)))
        yield from (type(np.sqrt(2)), np.exp(-200.0), np.finfo(float).dtype, np.result_type(x, 1))
        yield from (
            (x + np.finfo(float).eps).dtype,
            np.sort(x[::-1]),
            np.linalg.inv(np.eye(2) * 10),
        )
        yield from (
            np.apply_along_axis(lambda row: row.dtype.itemsize * row.dtype.num, 0, x),
            x * 1j,
        )

    as_in_numpy(program)
    assert xp.finfo(complex).eps == 2.0**-47
    assert xp.result_type(double32, float) == xp.promote_types(float, double32) == double32


def test_both_words_are_kept_and_can_be_had(where):
    rng = np.random.default_rng(0)
    pairs = full_width(rng, rng.normal(size=300))
    pairs[::2] = double32(1, 2.0**-70)
    x = where.array(pairs).astype(float)
    for kept in (x, x + 0, pickle.loads(pickle.dumps(x)), xp.trim_zeros(x), xp.insert(x, 0, 1)[1:]):
        assert kept.dtype == np.float64
        assert bits(np.asarray(kept, double32)) == bits(kept.astype(double32)) == bits(pairs)


def test_each_value_equals_its_own_fetch(where):
    rng = np.random.default_rng(0)
    hi = np.float32(rng.normal(size=60))
    x = where.array(hi.astype(double32) + np.float32(hi * 2.0**-40 * rng.uniform(size=60)))
    x = xp.sort(x.astype(float))
    fetched = np.asarray(x)
    assert (x == fetched).all()
    assert not ((x < fetched) | (x > fetched)).any()
    assert (x == float(x.max())).sum() == 1
    assert xp.isin(x, fetched).all()
    assert xp.searchsorted(x, fetched).tolist() == list(range(60))
    assert (x * (1 + 1j) == np.asarray(x * (1 + 1j))).all()


def test_a_grid_s_end_is_in_bounds():
    neighbour("scipy")
    t = xp.linspace(0, 0.1)
    assert neighbour("scipy.interpolate").interp1d(t, 2 * t)(0.1) == 0.2
    assert (neighbour("pandas").DataFrame({"t": t}).t == 0.1).sum() == 1


def test_ndarray_is_true_of_arrays_and_false_of_scalars():
    x = xp.ones(2)
    assert [isinstance(y, xp.ndarray) for y in (x, np.ones(2), x[0], [1])] == [1, 1, 0, 0]
    assert isinstance(made := xp.ndarray((2,), dtype=float), device.Array)
    assert (made.shape, made.dtype) == ((2,), np.float64)

    class Tagged(xp.ndarray): ...

    assert isinstance(np.ones(2).view(Tagged), Tagged)
    assert not isinstance(x, Tagged)


def test_a_write_to_asarray_of_a_host_array_reaches_it():
    def program(np):
        host = sys.modules["numpy"].arange(12.0).reshape(3, 4) / 8
        a = np.asarray(host[:, ::-1].T)
        host[0, 0] = 0.1
        a[1] = 7
        a[a > 6] -= 1
        a[[2], [0]] *= 2
        a[0].sort()
        np.array(host)[...] = np.asarray(host, "f4")[...] = np.ascontiguousarray(host.T)[...] = 0
        z, data = host * 1j, bytearray(16)
        np.asarray(z)[0] += 1
        np.frombuffer(data)[1] = 0.3
        return host, a, z, data

    as_in_numpy(program)


USES = [
    lambda np, a: a,
    lambda np, a: a + 1,
    lambda np, a: a[5],
    lambda np, a: a[[5, 0]],
    lambda np, a: a[a.real > 2],
    lambda np, a: a.sum(),
    lambda np, a: np.fft.fft(a),
    lambda np, a: np.concatenate([a, a]),
    lambda np, a: np.trim_zeros(a),
]


@pytest.mark.parametrize("use", USES, ids=case_id)
@pytest.mark.parametrize(("size", "dtype"), [(9, float), (9, complex), (5000, float)])
def test_asarray_of_a_host_array_sees_its_changes(use, size, dtype):
    a = xp.asarray(host := np.zeros(size, dtype))
    for turn in range(1, 6):  # enough for the use to get a recipe
        host[5 if size == 9 else slice(None)] += turn * (1 + 1j if dtype is complex else 1)
        np.testing.assert_allclose(xp.asnumpy(use(xp, a)), use(np, host), 1e-12, 1e-9)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_what_shares_memory_in_numpy_stays_in_step():
    def program(np):
        host, data = sys.modules["numpy"].arange(6.0), bytearray(16)
        a, b, words = np.asarray(host), np.asarray(host), np.frombuffer(data)
        before, selected = a * 2, a[a > 2]
        host[4], data[8:] = -1, struct.pack("d", 0.3)
        yield from (selected, before, a.copy(), words)
        b[1] = 8
        yield a
        source = np.arange(6.0).reshape(2, 3)
        matrix, other = np.asmatrix(source), np.asmatrix(source.T)
        source[0] += 5
        other[2, 1] = 0.1
        yield from (matrix.A.tolist(), other.A.tolist(), source)

    as_in_numpy(program)


def test_a_change_to_some_columns_of_a_large_host_array_is_seen():
    for column in range(3):
        a = xp.asarray(host := np.zeros((10_000, 3)))
        host[:, column] = 1
        assert a.sum() == 10_000


def test_a_read_only_view_is_kept_in_step_too():
    a = xp.asarray(np.broadcast_to(host := np.zeros(3), (2, 3)))
    host[1] = 2
    assert a.tolist() == [[0, 2, 0]] * 2


def test_copies_do_not_keep_a_host_array_alive_for_each_other():
    host = np.zeros((2, 9))
    a, b, find = xp.asarray(host[0]), xp.asarray(host[1]), weakref.ref(host)
    host[:] = 2
    del host
    assert (a + b).tolist() == [4] * 9
    assert find() is None


def test_a_selection_does_not_hold_the_host_s_memory():
    data = bytearray(np.ones(5000).tobytes())
    a = xp.frombuffer(data)
    selection = a[a > 0]
    del a
    data.clear()
    assert selection.sum() == 5000


def test_threads_write_their_own_elements_of_such_a_copy():
    a, interval = xp.asarray(host := np.zeros(200)), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(a.__setitem__, range(200), [1.0] * 200))
    finally:
        sys.setswitchinterval(interval)
    assert a.tolist() == host.tolist() == [1] * 200


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_matrix_of_a_large_array_or_of_one_that_it_cannot_share():
    a = xp.zeros((100, 100))
    matrix = xp.asmatrix(a)
    matrix[7, 3] = 2
    assert a[7, 3] == 2
    matrix[8, 4:5] += 1
    assert a.sum() == 3
    copy = xp.asmatrix(xp.asarray((host := np.ones((2, 3)))[:, :2]))
    assert (copy.tolist(), copy.flags.writeable) == (host[:, :2].tolist(), False)


def test_a_change_just_before_the_host_array_ends_is_seen():
    a = xp.asarray(host := np.zeros(3))
    host[1] = 2
    del host
    assert a.tolist() == [0, 2, 0]


def test_such_a_write_warns_if_it_is_large_and_the_host_array_lives(lazy):
    with lazy:
        x = xp.asarray(host := np.zeros(100_000))
        with pytest.warns(device.FallbackWarning, match="copied back"):
            x += 1
        assert host[-1] == 1
        del host
        waits = lazy.queue.driver.counts.waits
        x += 1
        assert lazy.queue.driver.counts.waits == waits


def test_plain_numpy_cannot_lose_a_write():
    x = xp.arange(6.0).reshape(3, 2)
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(x)[0] = 1
    with pytest.raises(ValueError, match="read-only"):
        np.nditer(x, op_flags=["readwrite"])
    for generator in (np.random.default_rng(0), np.random.RandomState(0)):
        with pytest.raises(TypeError, match="shuffle"):
            generator.shuffle(x)
    assert np.may_share_memory(x, np.asarray(x)[1:])
    assert not np.may_share_memory(x, np.array(x))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_views_and_copies_are_numpy_s():
    def program(np):
        z, a = np.arange(4.0) * (1 + 2j), np.arange(4.0)
        real, imag = np.ascontiguousarray(z.real), z.imag.ravel()
        real -= 1
        imag -= 1
        yield from (z.copy(), z.real.strides, z.real.flags.c_contiguous)
        np.put_along_axis(a, np.array([1]), 7.0, axis=None)
        matrix = np.asmatrix(a)
        matrix[0, 2] = 8
        matrix *= 2
        column = np.zeros((3, 1))
        yield from (a, column.strides, a.reshape(2, 2).base is a, a[1:][1:].base is a, a.base)
        yield np.lib.stride_tricks.as_strided(column, (2, 2), column.strides)

    as_in_numpy(program)
    with pytest.raises(AttributeError):
        xp.arange(4).dtype = np.int32


@pytest.mark.parametrize(("source", "dtype"), [(float, "u8"), (complex, float), (float, complex)])
def test_a_view_as_another_dtype_raises_once_it_is_stale(source, dtype):
    x = xp.array([1, 2.5], source)
    view = x.view(dtype)
    assert view.tobytes() == np.array([1, 2.5], source).tobytes()
    x[0] = 3
    for stale in (lambda: view.tolist(), lambda: (view + 1).tolist()):
        with pytest.raises(ValueError, match="stale"):
            stale()


def test_a_ufunc_takes_the_class_of_a_dtype():
    as_in_numpy(lambda np: [np.subtract(np.arange(5000), 0.5, dtype=type(np.dtype(float)))])


def test_what_works_in_numpy_works():
    def program(np):
        x, a = np.array([1.0, -3.0, 2.0]), np.zeros((3, 3))
        a[range(3), range(3)] = 1
        yield from (np.zeros(2, order="f"), sys.modules["numpy"].zeros(2, like=x), a)
        yield from (np.arange(3) == 2**63, statistics.mean(x), np.roots(np.poly1d(x)))
        yield round(float(neighbour("scipy.integrate").tanhsinh(np.exp, 0, 1).integral), 10)
        yield str(neighbour("pint").Quantity(np.ones(2), "m").sum())

    as_in_numpy(program)
    assert isinstance(np.zeros(2, like=xp.ones(1)), device.Array)


def test_a_stored_pickle_of_version_2_opens():
    thirds, wide, z, scalar = pickle.loads(
        (ROOT / "tests/stored/device_arrays_2.pickle").read_bytes()
    )
    assert (thirds.dtype, bits(thirds)) == (float, bits(double32([1, 2]) / 3))
    assert wide.tolist() == [1e-200, 3, -1e200]
    assert (z.dtype, bits(z)) == (complex, bits(thirds) + bits(-thirds))
    assert (np.isscalar(scalar), scalar.dtype, bits(scalar)) == (True, double32, bits(thirds[1]))


def test_a_stored_pickle_of_a_complex_array_opens():
    z, scalar = pickle.loads((ROOT / "tests/stored/complex_device_array.pickle").read_bytes())
    assert bits(z) == bits(double32([1, 2]) / 3) + bits(double32([4, 5]) / 7)
    assert (z.dtype, np.isscalar(scalar), bits(scalar)) == (complex, True, bits(z[1]))
