"""Each route of a join gives NumPy's values, types and layouts."""

import numpy as np
import pytest
from device_programs import assert_same_bits, uniform
from random_programs import order_of

import double32_dtype.numpy as dnp

JOINS = [np.concatenate, np.stack, np.vstack, np.hstack, np.dstack, np.column_stack]


@pytest.fixture(params=[0, 4096], ids=["on the device", "on the host"])
def placed(request, lazy, monkeypatch):
    monkeypatch.setattr(lazy.queue, "small", request.param)
    with lazy:
        yield lazy


def assert_same(got, want):
    assert (got.shape, got.dtype) == (want.shape, want.dtype)
    assert not want.size or order_of(got) == order_of(want)
    assert np.array_equal(np.asarray(got), want)


def counted(*shape):
    return np.arange(np.prod(shape), dtype=float).reshape(shape)


@pytest.mark.parametrize("count", [3, 40])
@pytest.mark.parametrize("join", JOINS)
def test_layouts(placed, join, count):
    x = counted(count, 2, 3, 4)
    a = placed.array(x) + 0
    for view in lambda y: y.T, lambda y: y[0, ::-1].T, lambda y: y[1, 2], lambda y: y[:, :0]:
        assert_same(join([*map(view, a)]), join([*map(view, x)]))
    if join is not np.concatenate:
        assert_same(join([*a[:, 0, 0, 0]]), join([*x[:, 0, 0, 0]]))


@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize(
    "types", [(bool, bool), (np.int8, np.uint8), (int, float), (float, complex)]
)
def test_types(placed, types, repeats):
    values = [(counted(2, 3) - 2).astype(types[0]), (counted(2, 3) * 20).astype(types[1])]
    values[1] *= 1 + 2j if types[1] is complex else True
    arrays = [*map(placed.array, values)]
    assert_same(np.stack(arrays * repeats, 1), np.stack(values * repeats, 1))
    assert_same(dnp.array(arrays * repeats), np.array(values * repeats))


def test_nested_lists(placed):
    for nest in (
        lambda x: [x[0], 0.5, x[2]],
        lambda x: [[x[0], 1], (2.5, x[1])],
        lambda x: [x, [x[2], x[1], 7.0], [1, 2, 3]],
    ):
        assert_same(dnp.array(nest(placed.array(counted(3)))), np.array(nest(counted(3))))
    x = placed.array(counted(3))
    for ragged in [x, x[1:]], [x, 1.0], [[x, x], [x]]:
        with pytest.raises(ValueError, match="inhomogeneous"):
            dnp.array(ragged)


def test_a_join_is_a_copy(placed):
    x = placed.array(counted(3))
    stacked, listed = np.stack([x, x]), dnp.array([x])
    x[0], stacked[1, 1], listed[0, 2] = 7, 8, 9
    assert [y.tolist() for y in (x, stacked, listed)] == [
        [7, 1, 2],
        [[0, 1, 2], [0, 8, 2]],
        [[0, 1, 9]],
    ]


@pytest.mark.parametrize("join", JOINS)
def test_pieces_that_do_not_match_are_refused(placed, join):
    with pytest.raises(ValueError, match=r"same shape|must match"):
        join([placed.array(counted(2, 3)), placed.array(counted(3, 4))])


def test_a_bad_index_spoils_only_what_depends_on_it(lazy):
    """The two writes and the join share a kernel."""
    values = uniform(4, 3)
    good, bad = lazy.array(values), lazy.array(values)
    index = lazy.array([0, 1, 2]) + 1
    row = lazy.array(values[0])
    lazy.synchronize()
    before = lazy.queue.driver.counts.launches
    good[1] = row * 2
    bad[1] = row[index]
    joined, spoiled = np.stack([row, row + 1]), np.stack([row, row[index]])
    values[1] = values[0] * 2
    assert_same_bits((good, joined), (values, np.stack([values[0], values[0] + 1])))
    assert lazy.queue.driver.counts.launches == before + 1
    for x in bad, spoiled:
        with pytest.raises(IndexError, match="out of bounds"):
            np.asarray(x)
