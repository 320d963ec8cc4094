"""Leaks, threads, huge counts, arbitrary layouts and bytes, and a small format in full."""

import contextlib
import gc
import sys
import threading
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, basic_indices
from oracle import assert_canonical, assert_same, everything, exact, operands, raw, with_exceptions
from programs import INCLUDE, ROOT, require, run

import double32_dtype as d32
from double32_dtype import double32

VALUES = everything(1, 2000)


@st.composite
def views(draw, shape):
    """An array of this shape with any offset, byte order and strides, zero included."""
    dtype = np.dtype(double32).newbyteorder(draw(st.sampled_from("<>")))
    steps = [draw(st.sampled_from([1, 1, -1, 2, -3, 0])) for _ in shape]
    stored = [size * abs(step) if step else 1 for size, step in zip(shape, steps, strict=True)]
    count, offset = int(np.prod(stored)), draw(st.sampled_from([0, 0, 1, 4]))
    base = np.zeros(8 * count + offset, np.uint8)[offset:].view(dtype)
    base[:] = np.resize(np.roll(VALUES, draw(st.integers(0, 999))), count)
    base = base.reshape(stored, order=draw(st.sampled_from("CF")))
    return np.broadcast_to(base[(*(slice(None, None, step or 1) for step in steps), ...)], shape)


def plain(x):
    return np.array(x, double32, order="C")


@given(st.data(), array_shapes(min_dims=0, max_dims=2, min_side=0, max_side=70))
def test_any_layout_gives_what_a_plain_copy_does(data, shape):
    x, y = data.draw(views(shape)), data.draw(views(shape))
    with np.errstate(all="ignore"):
        for function in (np.add, np.divide, np.hypot, np.fmod, np.maximum):
            assert_same(function(x, y), function(plain(x), plain(y)))
        assert np.array_equal(x < y, plain(x) < plain(y))
        assert x.astype(float).tobytes() == plain(x).astype(float).tobytes()
        assert_same(np.sort(x, None, "stable").astype(double32), np.sort(plain(x), None, "stable"))
        if x.size:
            assert x.argmax() == plain(x).argmax()


@pytest.mark.parametrize("shape", [(0,), (0, 5), (5, 0), (0, 0), (2, 0, 3)])
def test_nothing_is_read_from_an_empty_array(shape):
    """NumPy runs loops on them too, and a sanitizer sees the read."""

    def result_shapes(x):
        results = [x.astype(other).astype(x.dtype) for other in "?bqefdgDUO"]
        results += [x < x.astype(other) for other in "fdg"]
        results += [f(x) for f in (np.sort, np.argsort, np.cumsum, np.exp, np.copy)]
        results += [f(x, axis=axis) for f in (np.sum, np.prod) for axis in (None, 0, -1)]
        results += [x / x, x % x, x * 2, np.vdot(x, x), np.vecdot(x, x), np.inner(x, x)]
        results += [x @ x.swapaxes(-1, -min(x.ndim, 2)), x.byteswap()]
        np.empty(1, x.dtype)[:0] = x.ravel()
        return [np.shape(result) for result in results]

    with warnings.catch_warnings(action="ignore", category=np.exceptions.ComplexWarning):
        assert result_shapes(np.empty(shape, double32)) == result_shapes(np.empty(shape))


@given(st.data(), st.sampled_from([np.subtract, np.multiply]))
def test_any_overlap_gives_what_copies_do(data, ufunc):
    square = operands(2, 1600, -3, 3).reshape(40, 40)
    out = square[data.draw(basic_indices((40, 40), min_dims=1, allow_ellipsis=False))]
    x = square.ravel()[data.draw(st.integers(0, 1600 - out.size)) :][: out.size].reshape(out.shape)
    want = ufunc(x.copy(), out[::-1].copy())
    assert_same(ufunc(x, out[::-1], out=out), want)


@given(st.lists(st.integers(0, 2**64 - 1), min_size=1, max_size=80))
def test_any_bits_are_survived_and_can_be_mended(patterns):
    x = np.resize(np.array(patterns, np.uint64), 600).view(double32)
    with np.errstate(all="ignore"):
        for result in (x.sum(), x.prod(), x.max(), x @ x, x.reshape(20, 30) @ x.reshape(30, 20)):
            assert result.dtype == double32
        for dtype in (str, np.int64, np.uint8, np.float16, np.longdouble, object):
            assert x[:80].astype(dtype).shape == (80,)
        assert 0 <= x.argmin() < len(x)
        assert sorted(np.sort(x, kind="stable").view(np.uint64)) == sorted(x.view(np.uint64))
        assert sorted(np.argsort(x)) == list(range(len(x)))
        assert_canonical(d32.canonicalize(x))


@pytest.mark.no_sanitizer
def test_a_million_operations_leak_nothing():
    x, array = double32("0.1"), double32([1, 2, 3])
    held = [
        x,
        array,
        array.dtype,
        type(array.dtype),
        double32,
        2**200,
        Fraction(1, 3),
        Decimal("0.1"),
    ]
    held += [mpmath.mpf(3), "0.25", "٣", "bad", object(), 1j, [1, "bad"], np.float16(1)]
    work = [lambda v=value: double32(v) for value in held[5:]]
    work += [
        lambda: x * 0.1 + 1,
        lambda: divmod(x, x),
        lambda: x < held[6],
        lambda: x + None,
        lambda: hash(x),
    ]
    work += [
        lambda: f"{x:9,.3f}{x!r}",
        lambda: round(x, 2),
        x.as_integer_ratio,
        lambda: int(x),
        lambda: x.hi,
    ]
    work += [
        lambda: array.astype(str).astype(double32),
        lambda: array + array,
        array.sum,
        array.dtype.__reduce__,
    ]

    def repeat(count):
        for action in work:
            for _ in range(count):
                with contextlib.suppress(TypeError, ValueError):
                    action()
        gc.collect()
        getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()  # it holds attribute names
        return tracemalloc.get_traced_memory()[0], list(map(sys.getrefcount, held))

    tracemalloc.start()
    with np.errstate(all="ignore"):
        memory_before, counts_before = repeat(100)
        memory_after, counts_after = repeat(10**6 // len(work))
    tracemalloc.stop()
    assert counts_after == counts_before
    assert memory_after - memory_before < 40_000  # one byte a call of any one action


def test_eight_threads_keep_their_results_and_exceptions_apart():
    x, start = operands(3, 10_000, -3, 3), threading.Barrier(8)

    def work(thread):
        a = (x + thread).reshape(100, 100)
        results = [
            np.sin(a),
            a @ a,
            np.sort(a),
            a.cumsum(),
            a.sum(),
            a[0].astype(str).astype(double32),
        ]
        return [r.tobytes() for r in results], with_exceptions(np.divide, a, thread % 2)[1]

    def together(thread):
        start.wait()
        return [work(thread) for _ in range(10)]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(together, range(8))) == [[work(thread)] * 10 for thread in range(8)]


@pytest.mark.no_sanitizer
def test_more_than_two_billion_elements():
    count = 2**31 + 5
    x = np.broadcast_to(raw(3), count)
    assert exact(x.sum()) == 3 * count
    assert exact(x @ x) == 9 * count


@pytest.mark.parametrize("bits", [4, 9])
def test_every_operand_of_a_small_format(tmp_path, bits):
    source = ROOT / "tools" / "small_words.c"
    run(
        require("cc"),
        "-O2",
        f"-DBITS={bits}",
        INCLUDE,
        source,
        "-lm",
        cwd=tmp_path,
    )
    assert "roots" in run(tmp_path / "a.out").stdout
