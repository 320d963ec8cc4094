"""An element of a product depends on its two vectors alone, as docs/order.md says."""

import numpy as np
import orders
import pytest
from oracle import assert_same, raw, with_exceptions, words
from pinned import full_width

import double32_dtype as d32
from double32_dtype import double32

INNER = [0, 1, 2, 3, 5, 15, 16, 17, 31, 32, 33, 63, 100, 129, 511, 512, 513, 530, 1024, 1537]
INNER += [3000, 8192, 8193, 8750]


def matrix(label, *shape):
    return full_width(label, int(np.prod(shape))).reshape(shape)


def pairs(x):
    return list(zip(*words(x), strict=True))


def layouts(x):
    yield x
    yield np.asfortranarray(x)
    yield np.repeat(x[::-1], 2, axis=1)[::-1, ::2]
    yield np.ascontiguousarray(x[:, ::-1])[:, ::-1]
    yield x.astype(x.dtype.newbyteorder())


def routes(a, b):
    yield from (x @ y for x in layouts(a) for y in layouts(b))
    for x, y in zip(layouts(a), layouts(b), strict=True):
        yield (y.T @ x.T).T
        yield np.dot(x, y)
        yield np.inner(x, y.T)
        yield np.tensordot(x, y, 1)
        yield np.vecdot(x[:, None], y.T)
        yield np.vecdot(y.T[:, None], x).T
        yield np.array([row @ y for row in x])
        yield np.array([x @ column for column in y.T]).T
        yield np.hstack([x @ y[:, :1], x @ y[:, 1:6], x @ y[:, 6:]])
        yield np.vstack([x[:2] @ y, x[2:] @ y])
        yield (x[:, None, None, :] @ y.T[:, :, None])[..., 0, 0]
        yield d32.einsum("ik,kj", x, y)
        yield d32.einsum("kj,ik->ij", y, x)
        yield np.matvec(x, y.T).T
        yield np.vecmat(x, y)


@pytest.mark.parametrize("inner", INNER)
def test_every_route_gives_the_bits_of_the_reference_program(inner):
    a, b = matrix("a", 7, inner), matrix("b", inner, 37)
    want = a @ b
    for i, j in [(0, 0), (6, 36), (3, 17)][: 3 if inner < 2000 else 1]:
        assert_same(want[i, j], raw(*orders.dot(pairs(a[i]), pairs(b[:, j]))))
    for route, got in enumerate(routes(a, b)):
        assert got.astype(double32).tobytes() == want.tobytes(), route


@pytest.mark.parametrize("inner", [3, 40, 600])
def test_every_route_agrees_over_the_whole_range(inner):
    a, b = matrix("a", 7, inner), matrix("b", inner, 37)
    a[0], a[1], a[2, ::2] = a[0] * 2.0**123, a[1] * 2.0**-140, -0.0
    a[3, 1], a[4, -1], a[5] = np.inf, np.nan, -0.0
    b[:, 0], b[:, 1], b[1, 2:5] = b[:, 0] * 2.0**123, b[:, 1] * 2.0**-60, [0, -np.inf, np.nan]
    with np.errstate(all="ignore"):
        assert len({got.astype(double32).tobytes() for got in routes(a, b)}) == 1


@pytest.mark.parametrize(("rows", "inner"), [(5, 3), (33, 100), (300, 40), (530, 700), (70, 2100)])
def test_a_product_with_its_transpose_is_symmetric(rows, inner):
    for a in list(layouts(matrix("a", rows, inner)))[:3]:
        product = a @ a.T
        assert product.tobytes() == product.T.tobytes() == (a @ a.T.copy()).tobytes()


@pytest.mark.parametrize("columns", [3, 4, 8, 9, 16, 17])
@pytest.mark.parametrize("inner", [127, 128, 513, 2100])
def test_thin_products(inner, columns):
    tall, other = matrix("tall", inner, columns), matrix("other", inner, 20)
    for left in (tall, other):
        assert_same(left.T @ tall, np.vecdot(left.T[:, None], tall.T))


def test_patches_and_leaves_beyond_the_first():
    a, b = matrix("a", 260, 1100), matrix("b", 1100, 300)
    want = np.vecdot(a[:, None], b.T.copy())
    assert_same(a @ b, want)
    assert_same(a[3] @ b, want[3])


@pytest.mark.parametrize("taps", [5, 40, 600])
def test_a_correlation_is_made_of_dots(taps):
    x, kernel = matrix("x", 700), matrix("kernel", taps)
    windows = np.lib.stride_tricks.sliding_window_view(x, taps)
    assert_same(np.correlate(x, kernel), windows @ kernel)


@pytest.mark.parametrize("repeats", [9, 400])
def test_a_product_overflows_only_if_its_result_does(repeats):
    x, ones = raw(np.tile([3e38, -3e38], repeats)), np.ones(2 * repeats, double32)
    assert with_exceptions(np.matmul, np.sort(x), ones)[1] == set()
    assert with_exceptions(np.matmul, x, ones) == (0, set())
    assert with_exceptions(np.matmul, x, abs(x)) == (0, set())
    assert with_exceptions(np.matmul, x[1:], ones[1:]) == (x[1], set())
    assert with_exceptions(np.matmul, x, x) == (np.inf, {"overflow"})
