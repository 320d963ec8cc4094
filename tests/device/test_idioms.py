"""Everyday idioms give what they give in float64. A fallback that is not expected is an error."""

import warnings
from collections.abc import Iterable

import numpy as np
import pytest
from lambda_cases import call_with, case_id
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import device


@pytest.fixture(params=["host", "replayed"], autouse=True)
def where(request, host):
    with host if request.param == "host" else replaying_device() as chosen:
        yield chosen


def results(module, program, **more):
    """Every number here is exact in both types."""
    operands = {"np": module, "host_np": np, "v": module.array([3, -1.5, 2.25, 0.5, 7, -4])}
    operands |= {"a": module.arange(24.0).reshape(2, 3, 4), "m": module.arange(9.0).reshape(3, 3)}
    return call_with(program, {"as_strided": module.lib.stride_tricks.as_strided} | operands | more)


def assert_as_in_float64(program, **more):
    got, want = (np.asarray(results(module, program, **more)) for module in (xp, np))
    assert got.dtype == want.dtype
    assert (got.shape, got.tolist()) == (want.shape, want.tolist())


def test_every_name_of_numpy_is_there():
    for path in ("", "linalg", "fft", "random", "lib"):
        ours, theirs = (getattr(x, path) if path else x for x in (xp, np))
        assert [name for name in theirs.__all__ if not hasattr(ours, name)] == []
    assert xp.newaxis is None
    exec("from double32_dtype.numpy import *", {})


@pytest.mark.parametrize(
    "program",
    [
        lambda np, m: np.r_[m, m],
        lambda np, a: np.c_[a, a],
        lambda np, v: np.c_[v, v],
        lambda np, v: np.c_[1, 2, v[0]],
        lambda np, v: np.r_[v.astype("f4"), 1.0],
        lambda np, v: np.r_[v.astype(int).astype("i4"), 1],
        lambda np, v: np.r_[v, [1, 2], 0:1:3j, 2:4],
        lambda np, v: np.r_["0,2", v, v],
        lambda np, v: np.r_["1,2,0", v, range(6)],
    ],
    ids=case_id,
)
def test_index_tricks_join_as_numpys_do(program):
    assert_as_in_float64(program)
    assert isinstance(results(xp, program), device.Array)


def clip_into_a_host_array(np, host_np):
    h = host_np.arange(3.0)
    np.clip(h, 0, 1, h)
    return h


def dot_into_a_host_array(np, host_np):
    h = host_np.zeros((2, 2))
    np.dot(host_np.eye(2), host_np.eye(2), h)
    return h


def choose_into_a_view(np, m, v):
    np.choose([0, 1, 1], m[:2], v[:3])
    return v


def median_into_a_view(np, m, v):
    np.median(m, 0, v[:3])
    return v


def require_without_a_copy(np, v):
    np.require(v, float, "C")[0] = 9
    return v


@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
@pytest.mark.parametrize(
    "program",
    [
        clip_into_a_host_array,
        dot_into_a_host_array,
        choose_into_a_view,
        median_into_a_view,
        lambda np, v: np.median(v, None, None, True),
        require_without_a_copy,
    ],
    ids=case_id,
)
def test_an_option_may_be_given_by_position(program):
    assert_as_in_float64(program)


def test_an_option_given_twice_is_refused():
    with pytest.raises(TypeError, match="multiple values"):
        xp.median(xp.ones(3), 0, None, out=None)


def shuffle_rows(np, a):
    rows = list(a[0])
    np.random.default_rng(3).shuffle(rows)
    return np.array(rows)


def shuffle_elements(np, v):
    items = list(v)
    np.random.RandomState(1).shuffle(items)
    return np.array(items)


def shuffle_columns(np, m):
    np.random.default_rng(0).shuffle(m, axis=1)
    return m


def permute_in_place(np, m):
    np.random.default_rng(0).permuted(m, axis=1, out=m)
    return m


def draw_into_a_row(np, m):
    np.random.default_rng(0).standard_normal(out=m[1])
    return np.floor(m * 1024)


def draw_into_out_by_position(np, v):
    np.random.default_rng(0).random(6, np.float64, v)
    return np.floor(v * 1024)


@pytest.mark.parametrize(
    "program",
    [
        shuffle_rows,
        shuffle_elements,
        shuffle_columns,
        permute_in_place,
        draw_into_a_row,
        draw_into_out_by_position,
        lambda np, v: np.random.default_rng(v.argmax()).integers(99, size=4),
    ],
    ids=case_id,
)
def test_random_writes_where_it_is_told(program):
    assert_as_in_float64(program)


def asarray_of_records(np):
    s = np.zeros(2, [("x", float)])
    np.asarray(s)["x"][0] = 1
    return s["x"]


def array_of_records(np):
    s = np.zeros(2, [("x", float)])
    np.array(s)["x"][0] = 1
    return s["x"]


def array_of_objects(np, v, m):
    ragged = np.array([v, m[0]], dtype=object)
    ragged[0][0] = 9
    return v


@pytest.mark.parametrize(
    "program",
    [
        asarray_of_records,
        array_of_records,
        array_of_objects,
    ],
    ids=case_id,
)
def test_what_is_no_array_of_numbers_is_shared_as_in_numpy(program):
    assert_as_in_float64(program)


def write_to_the_diagonal(as_strided, m):
    as_strided(m, (3,), (32,))[:] = -1
    return m


@pytest.mark.parametrize(
    "program",
    [
        lambda as_strided, v: as_strided(v, (4, 3), v.strides * 2),
        lambda as_strided, m: as_strided(m[:, 1], (2, 2), m[:, 1].strides * 2),
        lambda as_strided, m: as_strided(m[0], (3,), (32,)),
        lambda as_strided, v: as_strided(v[4:], (3,), (-16,)),
        lambda as_strided, v: as_strided(v, (2, 3)),
        lambda as_strided, v: as_strided(v * 1j, (2, 2), (32, 16)),
        write_to_the_diagonal,
    ],
    ids=case_id,
)
def test_as_strided_gives_a_view(program):
    assert_as_in_float64(program)
    assert_as_in_float64(program, as_strided=np.lib.stride_tricks.as_strided)


def test_as_strided_refuses_what_a_device_cannot_do():
    x, as_strided = xp.zeros(4), xp.lib.stride_tricks.as_strided
    for strides, message in [((16,), "outside"), ((-8,), "outside"), ((4,), "whole elements")]:
        with pytest.raises(ValueError, match=message):
            as_strided(x, (3,), strides)
    with pytest.raises(ValueError, match="read-only"):
        as_strided(x, (2, 2), (8, 8))[...] = 1


def write_in_a_with_block(np, m):
    with np.nditer(m.T, op_flags=["readwrite"]) as it:
        for x in it:
            x[...] = 2 * x
    return m


def write_in_an_external_loop(np, m):
    for x in np.nditer(m, ["external_loop"], ["readwrite"], order="F"):
        x += x[0]
    return m


def write_by_multi_index(np, m):
    it = np.nditer(m, ["multi_index"], ["readwrite"])
    for x in it:
        m[it.multi_index] += x
    return m


def write_to_the_iterator(np, v):
    it = np.nditer(v, ["c_index"], ["writeonly"])
    for _ in it:
        it[0] = it.index
    return v


def allocate_an_output(np, v):
    it = np.nditer([v, None])
    for x, y in it:
        y[...] = x * x
    return it.operands[1]


def write_to_complex_elements(np, v):
    z = v * 1j
    for x in np.nditer(z[::2], [], ["readwrite"]):
        x += 1
    return z


@pytest.mark.parametrize(
    "program",
    [
        write_in_a_with_block,
        write_in_an_external_loop,
        write_by_multi_index,
        write_to_the_iterator,
        allocate_an_output,
        write_to_complex_elements,
        lambda np, m: [float(x) for x in np.nditer(m[::-1, 1:], order="F")],
        lambda np, v: [complex(x) for x in np.nditer(v, ["buffered"], op_dtypes=[complex])],
    ],
    ids=case_id,
)
def test_nditer_reads_and_writes_the_array(program):
    assert_as_in_float64(program)


def test_nditer_refuses_to_write_through_a_buffer():
    with pytest.raises(ValueError, match="read-only"):
        xp.nditer(xp.zeros(3), ["buffered"], ["readwrite"])


def step_through_flat(m):
    it = m.T.flat
    return [next(it), next(it), *it]


def write_through_flat(m):
    m.flat[[1, 5]] = 7, 8
    return m


@pytest.mark.parametrize(
    "program",
    [
        lambda m: m.T.flat == 1,
        lambda m: m.flat > 2,
        lambda m: m.T.flat.copy(),
        step_through_flat,
        write_through_flat,
    ],
    ids=case_id,
)
def test_flat_is_an_iterator_that_compares(program):
    assert_as_in_float64(program)


@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
def test_a_view_of_bytes_reads_them_as_frombuffer_does():
    assert_as_in_float64(lambda np, v: v.view(np.uint8).view(float))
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
        lambda np, a: np.add.reduceat(a.T, [0, 2], axis=1),
        lambda np, m: np.add.reduceat(m.T, [0, 2], axis=0),
        lambda np, a: np.maximum.reduceat(a.T, [0, 1], axis=2),
        lambda np, a: np.delete(a, 1, 1),
        lambda np, a: np.delete(a.T, [1], 0),
        lambda np, a: np.delete(a, [0, -1], 2),
        lambda np, a: np.delete(a.transpose(1, 0, 2), np.s_[::2], 2),
        lambda np, v: np.delete(v, v > 2),
        lambda np, a, v: np.delete(a, v.argmax()),
        lambda np, v: np.delete(v, []),
        lambda np, a: np.digitize(a, [2, 5, 5, 9], right=True),
        lambda np, m: np.triu_indices_from(m, 1)[1],
    ],
    ids=case_id,
)
def test_a_result_has_numpys_values_and_layout_with_no_fallback(call):
    assert_as_in_float64(call)
    assert results(xp, call).strides == results(np, call).strides


def test_a_broadcast_beside_text_warns_only_of_its_fallback():
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", device.FallbackWarning)
        assert np.broadcast_arrays(xp.ones(2), 3, "a")[1].tolist() == [3, 3]
