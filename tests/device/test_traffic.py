"""The ways in which kernels save trips through memory. None of them may change a bit."""

import itertools

import numpy as np
import pytest
from device_programs import assert_same_bits, check, uniform
from random_programs import check_random_program
from shader_as_cuda import run_as_shaders

from double32_dtype.device.kernel import status
from double32_dtype.device.ops import products, sums, writes
from double32_dtype.device.ops.formula import Formula

INSIDE = slice(1, -1)


@pytest.fixture(params=["strict", "shader"])
def emulated(request, new_device, monkeypatch):
    """An emulated GPU that treats small arrays as it does large ones."""
    monkeypatch.setattr(writes, "LEAST_REARRANGED", 2)
    monkeypatch.setattr(writes, "LEAST_TRANSPOSED", 2)
    monkeypatch.setattr(sums, "MANY_TERMS", 2)
    return new_device("cuda", *[run_as_shaders] * (request.param == "shader"))


def threads_of(gpu, monkeypatch, function, *arguments):
    """Checks the bits of a call, and returns the number of threads in each of its launches."""
    arrays, calls, launch = [gpu.array(x) for x in arguments], [], gpu.queue.driver.launch
    gpu.synchronize()
    with monkeypatch.context() as patch:
        patch.setattr(gpu.queue.driver, "launch", lambda x: calls.extend(x) or launch(x))
        got = function(*arrays)
        gpu.synchronize()
    assert_same_bits(got, function(*[x.copy() for x in arguments]))
    return [call.threads for call in calls]


def spoiled(x, *values):
    x.flat[np.linspace(0, x.size - 1, len(values)).astype(int)] = values
    return x


def applied(p):
    q = 4 * p - np.roll(p, 1, 0) - p[0]
    return q, np.vdot(p, q)


def summed(p):
    q = p * 3
    r = q + p[:, :1]
    return q, r, r.sum()


def largest_in_columns(p):
    q = p * 3 - 1
    return q, q.max(0)


def nearest(p):
    q = abs(p - 0.3)
    return q, q.T.argmin()


def projected(p):
    q = p * p
    return q, p[:, 0] @ q


REDUCTIONS = [applied, summed, largest_in_columns, nearest, projected]


@pytest.mark.parametrize("function", REDUCTIONS)
def test_a_reduction_stores_the_values_that_it_reads(lazy, monkeypatch, function):
    p = uniform(37, 70)
    alone = threads_of(lazy, monkeypatch, lambda p: function(p)[-1], p)
    assert threads_of(lazy, monkeypatch, function, p) == alone
    assert p.size not in alone


@pytest.mark.parametrize("function", REDUCTIONS)
def test_those_values_are_stored_in_spite_of_doubt(emulated, function):
    for values in [(1e-40, 1e-39, 2e-41), (np.inf, 1, -np.inf), (1e38, 1e37, 1e19)]:
        check(emulated, function, spoiled(uniform(37, 70), *values))


def test_so_are_they_if_the_host_takes_over_the_whole_sum(emulated, monkeypatch):
    monkeypatch.setattr(status, "MOST_THREADS", 128)  # the later threads then never run
    p = uniform(37, 70)
    p[0, [0, 32]] = 6e37
    check(emulated, summed, p)


def test_so_are_the_terms_of_many_short_sums(emulated, monkeypatch):
    monkeypatch.setattr(sums, "MANY_SUMS", 2)
    check(emulated, lambda p: (q := p * 3, q.sum(1)), spoiled(uniform(9, 41), 1, 1e-40, 1))


@pytest.mark.parametrize("view", [np.s_[1:], np.s_[::-1], np.s_[:, :, None]])
def test_a_reduction_of_only_part_of_a_value_does_not_lose_the_rest(lazy, view):
    check(lazy, lambda p: (q := p * 3, (q[view] + q[0, 0]).sum()), uniform(37, 70))
    check(lazy, lambda p: (q := p * 3, q[view].max()), uniform(37, 70))


def smoothed(u, *keys):
    for target, source in itertools.pairwise(keys):
        u[target] = 0.5 * u[source] + u[target]
    return u


@pytest.mark.parametrize(
    ("shape", "keys", "threads"),
    [
        ((50,), np.s_[3:, :-3], [3, 47]),
        ((9, 11), [np.s_[1:-1, 1:-1], np.s_[2:, :-2]], [22, 63]),
        ((9, 11), [np.s_[1:, 2:], np.s_[:-1, :-2]], [16, 72]),
        ((9, 11), [np.s_[:, 1:], np.s_[:, :-1]], [9, 90]),
        ((8, 9, 21), [np.s_[1:, 1:-1, :-1], np.s_[:-1, 2:, 1:]], [294, 980]),
        ((9, 11), [np.s_[:4], np.s_[1:5]], [44, 44]),  # too small a part to be worth it
    ],
)
def test_a_stencil_copies_only_its_border(lazy, monkeypatch, shape, keys, threads):
    assert threads_of(lazy, monkeypatch, lambda u: smoothed(u, *keys), uniform(*shape)) == threads


def test_stencils_among_other_writes(emulated):
    def relax(u):
        for turn in range(3):
            before = u[0] * 2
            u[INSIDE, INSIDE] += u[2:, INSIDE] * u[INSIDE, :-2]
            u[:, -1] = u[:, -2]
            u[turn] = before
            u.T[:0:-1] = u.T[-2::-1]
        return u

    check(emulated, relax, spoiled(uniform(12, 11), np.inf, 1e-40, 1, 1e-40, -0.0))


def test_a_moving_stencil(lazy):
    u, there = uniform(20, 21), lazy.array(uniform(20, 21))
    for i, j in [(0, 0), (1, 2), (2, 1), (2, 3), (1, 0)]:
        for x in (u, there):
            smoothed(x, np.s_[i : i + 18, j : j + 18], np.s_[1:-1, 1:-2])
        assert_same_bits(there, u)


def test_transposed_operands_are_read_in_tiles(emulated, monkeypatch):
    tiled, in_tiles = [], Formula.in_tiles
    monkeypatch.setattr(Formula, "in_tiles", lambda *x: tiled.append(x) or in_tiles(*x))
    a, b = spoiled(uniform(7, 3, 12), 1e-40, np.inf, 1), uniform(12, 3, 7)
    check(emulated, lambda a, b: (b * a.T + b[0], a[:, 0, ::-1].T[::-1].copy()), a, b)
    assert len(tiled) >= 2


@pytest.mark.parametrize("columns", [8, 16, 19, 70, 125, 150])
@pytest.mark.parametrize("enough", [1, 2**16])
def test_half_of_a_symmetric_product_is_computed(emulated, monkeypatch, columns, enough):
    monkeypatch.setattr(products, "ENOUGH_THREADS", enough)
    x = uniform(2, 40, columns)
    (half,) = threads_of(emulated, monkeypatch, lambda x: x.mT @ x, x)
    (whole,) = threads_of(emulated, monkeypatch, lambda x: x[:, 1:].mT @ x[:, :-1], x)
    assert half <= 0.75 * whole
    check(emulated, lambda x: x.mT @ x, spoiled(x, 1e-40, np.inf, 1, 3e38))


@pytest.mark.parametrize("backend", ["opencl", "webgpu"])
def test_real_drivers(open_device, backend):
    gpu = open_device(backend)
    check(gpu, applied, spoiled(uniform(37, 70), 1, 1e-40, 1))
    check(gpu, lambda x: x.T @ x, uniform(600, 16))
    check(gpu, lambda x: x[:, 1:].cumsum(1), uniform(3, 43))


@pytest.mark.parametrize("shape", [(3, 32), (3, 43), (32, 32), (1, 255)])
def test_scans_of_rows_that_start_at_odd_and_even_places(emulated, shape):
    x = spoiled(uniform(*shape), 1, 1e-40, 1, 1)
    check(emulated, lambda x: (x.cumsum(1), (x * x[0]).cumsum(1), (x * 9).cumprod(1)), x)
    check(emulated, lambda x: x.ravel()[1:].cumsum(), (x * 2**40).astype(np.int64))


def test_random_programs(emulated):
    for seed in range(7000, 7004):
        check_random_program(emulated, seed)
