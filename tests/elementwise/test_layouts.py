"""The same bits for every stride, length, position and overlap."""

import threading
import tracemalloc

import numpy as np
import pytest
from oracle import assert_same, exact, operands, raw
from ufunc_table import UFUNCS, arguments_for, as_bytes

from double32_dtype import double32

every_ufunc = pytest.mark.parametrize("ufunc", UFUNCS, ids=lambda ufunc: ufunc.__name__)


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


def outputs(ufunc, *arguments):
    results = ufunc(*arguments)
    return results if ufunc.nout > 1 else (results,)


def strided(x, stride):
    view = np.zeros(len(x) * abs(stride), x.dtype)[::stride]
    view[:] = x
    return view


def unaligned(x):
    view = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype)
    view[:] = x
    return view


def swapped(x):
    return x.astype(x.dtype.newbyteorder())


@every_ufunc
def test_lengths_and_positions(ufunc):
    arguments = arguments_for(ufunc, 700)
    whole = outputs(ufunc, *arguments)
    parts = [slice(3 * n, 4 * n) for n in range(70)] + [slice(i, i + 1) for i in range(700)]
    for part in parts:
        got = ufunc(*(x[part] for x in arguments))
        assert as_bytes(ufunc, got) == as_bytes(ufunc, [out[part] for out in whole]), part


@every_ufunc
def test_strides_alignment_and_byte_order(ufunc):
    arguments = arguments_for(ufunc, 1111)
    want = outputs(ufunc, *arguments)
    for layout in [unaligned, swapped, *(lambda x, s=s: strided(x, s) for s in (2, 3, -1, -5))]:
        outs = tuple(layout(np.zeros_like(out)) for out in want)
        ufunc(*map(layout, arguments), out=outs)
        native = [out.astype(out.dtype.newbyteorder("=")) for out in outs]
        assert as_bytes(ufunc, native) == as_bytes(ufunc, want)
        assert as_bytes(ufunc, ufunc(layout(arguments[0]), *arguments[1:])) == as_bytes(ufunc, want)


@every_ufunc
def test_broadcast_operands(ufunc):
    arguments = arguments_for(ufunc, 77)
    for i in range(ufunc.nin):
        for value in arguments[i][:8]:
            before, after = arguments[:i], arguments[i + 1 :]
            got = ufunc(*before, np.broadcast_to(value, 77), *after)
            assert as_bytes(ufunc, got) == as_bytes(
                ufunc, ufunc(*before, np.full(77, value), *after)
            )


@pytest.mark.parametrize("ufunc", [np.add, np.multiply, np.divide])
@pytest.mark.parametrize("shift", [-70, -33, -1, 0, 1, 33, 70])
@pytest.mark.parametrize("stride", [1, 2, -1])
def test_overlapping_operands(ufunc, shift, stride):
    x = operands(1, 3000, -5, 5)[::stride]
    source, other, out = x[100:1300], x[100 - shift : 1300 - shift], x[100 + shift : 1300 + shift]
    want = ufunc(source.copy(), other.copy())
    assert_same(ufunc(source, other, out=out), want)


@pytest.mark.parametrize("ufunc", [np.subtract, np.divide])
def test_reduce_and_accumulate_go_in_order(ufunc):
    x = operands(2, 100, -1, 0)
    steps = [x[0]]
    for value in x[1:]:
        steps.append(ufunc(steps[-1], value))
    assert_same(ufunc.accumulate(x), np.array(steps))
    assert_same(ufunc.reduce(x), steps[-1])


def test_reductions_over_axes():
    x = double32(np.arange(24).reshape(2, 3, 4) + 2**40)
    assert (
        exact(x.sum(axis=(0, 2))) == (np.arange(24).reshape(2, 3, 4) + 2**40).sum((0, 2)).tolist()
    )
    assert_same(x[:0].sum(), raw(0))
    assert_same(x[:0].prod(), raw(1))


@every_ufunc
def test_any_bytes_are_survived(ufunc):
    rng = np.random.default_rng(3)
    noise = [np.frombuffer(rng.bytes(x.nbytes), x.dtype) for x in arguments_for(ufunc, 3000)]
    assert all(out.shape == (3000,) for out in outputs(ufunc, *noise))


def test_no_memory_beyond_the_output():
    x, out = np.ones(400_000, double32), np.empty(200_000, double32)
    tracemalloc.start()
    np.divide(x[::2], x[:200_000], out=out)
    np.multiply(out, 0.1, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < out.nbytes / 10


def test_loops_release_the_gil():
    """Another thread sees the output half written."""
    ones, out = np.broadcast_to(raw(1), 2_000_000), np.zeros(2_000_000, double32)
    stamps, done = out.view(np.float32)[[0, -2]], threading.Event()

    def write():
        for value in range(1, 2000):
            if not done.is_set():
                np.divide(value, ones, out=out)

    writer = threading.Thread(target=write)
    writer.start()
    while writer.is_alive() and stamps[0] == stamps[1]:
        stamps = out.view(np.float32)[[0, -2]]
    done.set()
    writer.join()
    assert stamps[0] != stamps[1]
