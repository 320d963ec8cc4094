"""Everyday idioms give what they give in float64. A fallback that is not expected is an error."""

import warnings
from collections.abc import Iterable

import numpy as np
import pytest
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import device


@pytest.fixture(params=["host", "replayed"], autouse=True)
def where(request, host):
    with host if request.param == "host" else replaying_device() as chosen:
        yield chosen


def results(module, lines):
    """The value of the last line. Every number here is exact in both types."""
    names = {"np": module, "numpy": np, "v": module.array([3, -1.5, 2.25, 0.5, 7, -4])}
    names |= {"a": module.arange(24.0).reshape(2, 3, 4), "m": module.arange(9.0).reshape(3, 3)}
    *statements, last = lines.split("; ")
    exec("\n".join(statements), names)
    return eval(last, names)


def assert_as_in_float64(lines):
    got, want = np.asarray(results(xp, lines)), np.asarray(results(np, lines))
    assert got.dtype == want.dtype
    assert (got.shape, got.tolist()) == (want.shape, want.tolist())


def test_every_name_of_numpy_is_there():
    for path in ("", "linalg", "fft", "random", "lib"):
        ours, theirs = (eval(f"module.{path}".rstrip("."), {"module": x}) for x in (xp, np))
        assert [name for name in theirs.__all__ if not hasattr(ours, name)] == []
    assert xp.newaxis is None
    exec("from double32_dtype.numpy import *", {})


@pytest.mark.parametrize(
    "lines",
    [
        "np.r_[m, m]",
        "np.c_[a, a]",
        "np.c_[v, v]",
        "np.c_[1, 2, v[0]]",
        "np.r_[v.astype('f4'), 1.0]",
        "np.r_[v.astype(int).astype('i4'), 1]",
        "np.r_[v, [1, 2], 0:1:3j, 2:4]",
        "np.r_['0,2', v, v]",
        "np.r_['1,2,0', v, range(6)]",
    ],
)
def test_index_tricks_join_as_numpys_do(lines):
    assert_as_in_float64(lines)
    assert isinstance(results(xp, lines), device.Array)


@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
@pytest.mark.parametrize(
    "lines",
    [
        "h = numpy.arange(3.0); np.clip(h, 0, 1, h); h",
        "h = numpy.zeros((2, 2)); np.dot(numpy.eye(2), numpy.eye(2), h); h",
        "np.choose([0, 1, 1], m[:2], v[:3]); v",
        "np.median(m, 0, v[:3]); v",
        "np.median(v, None, None, True)",
        "np.require(v, float, 'C')[0] = 9; v",
    ],
)
def test_an_option_may_be_given_by_position(lines):
    assert_as_in_float64(lines)


def test_an_option_given_twice_is_refused():
    with pytest.raises(TypeError, match="multiple values"):
        xp.median(xp.ones(3), 0, None, out=None)


@pytest.mark.parametrize(
    "lines",
    [
        "rows = list(a[0]); np.random.default_rng(3).shuffle(rows); np.array(rows)",
        "items = list(v); np.random.RandomState(1).shuffle(items); np.array(items)",
        "np.random.default_rng(0).shuffle(m, axis=1); m",
        "np.random.default_rng(0).permuted(m, axis=1, out=m); m",
        "np.random.default_rng(0).standard_normal(out=m[1]); np.floor(m * 1024)",
        "np.random.default_rng(0).random(6, np.float64, v); np.floor(v * 1024)",
        "np.random.default_rng(v.argmax()).integers(99, size=4)",
    ],
)
def test_random_writes_where_it_is_told(lines):
    assert_as_in_float64(lines)


@pytest.mark.parametrize(
    "lines",
    [
        "s = np.zeros(2, [('x', float)]); np.asarray(s)['x'][0] = 1; s['x']",
        "s = np.zeros(2, [('x', float)]); np.array(s)['x'][0] = 1; s['x']",
        "ragged = np.array([v, m[0]], dtype=object); ragged[0][0] = 9; v",
    ],
)
def test_what_is_no_array_of_numbers_is_shared_as_in_numpy(lines):
    assert_as_in_float64(lines)


@pytest.mark.parametrize(
    "lines",
    [
        "as_strided(v, (4, 3), v.strides * 2)",
        "as_strided(m[:, 1], (2, 2), m[:, 1].strides * 2)",
        "as_strided(m[0], (3,), (32,))",
        "as_strided(v[4:], (3,), (-16,))",
        "as_strided(v, (2, 3))",
        "as_strided(v * 1j, (2, 2), (32, 16))",
        "as_strided(m, (3,), (32,))[:] = -1; m",
    ],
)
def test_as_strided_gives_a_view(lines):
    assert_as_in_float64(f"as_strided = np.lib.stride_tricks.as_strided; {lines}")
    assert_as_in_float64(f"from numpy.lib.stride_tricks import as_strided; {lines}")


def test_as_strided_refuses_what_a_device_cannot_do():
    x, as_strided = xp.zeros(4), xp.lib.stride_tricks.as_strided
    for strides, message in [((16,), "outside"), ((-8,), "outside"), ((4,), "whole elements")]:
        with pytest.raises(ValueError, match=message):
            as_strided(x, (3,), strides)
    with pytest.raises(ValueError, match="read-only"):
        as_strided(x, (2, 2), (8, 8))[...] = 1


@pytest.mark.parametrize(
    "lines",
    [
        "with np.nditer(m.T, op_flags=['readwrite']) as it:\n for x in it: x[...] = 2 * x; m",
        "for x in np.nditer(m, ['external_loop'], ['readwrite'], order='F'): x += x[0]; m",
        "it = np.nditer(m, ['multi_index'], ['readwrite']); for x in it: m[it.multi_index] += x; m",
        "it = np.nditer(v, ['c_index'], ['writeonly']); for _ in it: it[0] = it.index; v",
        "it = np.nditer([v, None]); for x, y in it: y[...] = x * x; it.operands[1]",
        "z = v * 1j; for x in np.nditer(z[::2], [], ['readwrite']): x += 1; z",
        "[float(x) for x in np.nditer(m[::-1, 1:], order='F')]",
        "[complex(x) for x in np.nditer(v, ['buffered'], op_dtypes=[complex])]",
    ],
)
def test_nditer_reads_and_writes_the_array(lines):
    assert_as_in_float64(lines)


def test_nditer_refuses_to_write_through_a_buffer():
    with pytest.raises(ValueError, match="read-only"):
        xp.nditer(xp.zeros(3), ["buffered"], ["readwrite"])


@pytest.mark.parametrize(
    "lines",
    [
        "m.T.flat == 1",
        "m.flat > 2",
        "m.T.flat.copy()",
        "it = m.T.flat; [next(it), next(it), *it]",
        "m.flat[[1, 5]] = 7, 8; m",
    ],
)
def test_flat_is_an_iterator_that_compares(lines):
    assert_as_in_float64(lines)


@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
def test_a_view_of_bytes_reads_them_as_frombuffer_does():
    assert_as_in_float64("v.view(np.uint8).view(float)")
    raw = xp.array(np.array([1.0, 2.5]).view(np.uint8))
    assert raw.view("<f8").tolist() == raw.view(xp.float64).tolist() == [1, 2.5]


def test_ndarray_takes_parameters_in_an_annotation():
    assert xp.ndarray[tuple[int], xp.dtype[xp.float64]].__origin__ is xp.ndarray


def test_a_scalar_is_no_sequence():
    x = xp.ones(2).sum()
    assert not hasattr(x, "__len__")
    assert not isinstance(x, Iterable)
    with pytest.raises(TypeError):
        len(x)


@pytest.mark.parametrize(
    "call",
    [
        "np.add.reduceat(a.T, [0, 2], axis=1)",
        "np.add.reduceat(m.T, [0, 2], axis=0)",
        "np.maximum.reduceat(a.T, [0, 1], axis=2)",
        "np.delete(a, 1, 1)",
        "np.delete(a.T, [1], 0)",
        "np.delete(a, [0, -1], 2)",
        "np.delete(a.transpose(1, 0, 2), np.s_[::2], 2)",
        "np.delete(v, v > 2)",
        "np.delete(a, v.argmax())",
        "np.delete(v, [])",
        "np.digitize(a, [2, 5, 5, 9], right=True)",
        "np.triu_indices_from(m, 1)[1]",
    ],
)
def test_a_result_has_numpys_values_and_layout_with_no_fallback(call):
    assert_as_in_float64(call)
    assert results(xp, call).strides == results(np, call).strides


def test_a_broadcast_beside_text_warns_only_of_its_fallback():
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", device.FallbackWarning)
        assert np.broadcast_arrays(xp.ones(2), 3, "a")[1].tolist() == [3, 3]
