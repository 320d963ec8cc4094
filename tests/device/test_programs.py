"""Whole programs give the plain function's bits, and little of them is redone."""

import numpy as np
import pytest
from device_programs import PROGRAMS, assert_same_bits, check, n_body_step, uniform

from double32_dtype import device, double32
from double32_dtype.device import _backend, _memory

SIZES = [20_000, 150, 60, 130, 300_000, 70]


@pytest.mark.parametrize(("program", "size"), list(zip(PROGRAMS, SIZES, strict=True)))
def test_program(gpu, program, size):
    assert check(gpu, program, *PROGRAMS[program](size)) < 0.1


def kernels_of(jitted):
    (trace,) = jitted._traces.values()
    return trace.plan.steps


def test_chains_are_fused(host):
    chain = host.jit(lambda a, b: (np.exp(a.T[1:] - np.roll(b, 3)[:-1]) * 2, a[:, 1:].T + 1))
    chain(uniform(9, 9), uniform(9, 9))
    distance = host.jit(lambda a, b: np.sqrt(((a - b) ** 2).sum(axis=-1)))
    distance(uniform(99, 3), uniform(3))
    loop = host.jit(lambda x, c: device.repeat(99, lambda z: (z * z + c,), (x,)))
    loop(uniform(9), uniform(9) / 9)
    assert [len(kernels_of(f)) for f in (chain, distance, loop)] == [1, 1, 1]
    assert kernels_of(loop)[0].step.text.count("d32_mul") == 1


def test_an_n_body_step_stores_no_table_of_pairs(gpu, monkeypatch):
    sizes, allocate = [], gpu._driver.allocate
    monkeypatch.setattr(gpu._driver, "allocate", lambda size: sizes.append(size) or allocate(size))
    gpu.jit(n_body_step)(*PROGRAMS[n_body_step](150))
    assert max(sizes) <= 3 * 150 * 32 * 8  # a row of lanes for each sum


@pytest.mark.parametrize("doubtful", [2.0**-130, np.nan, np.inf])
def test_one_doubtful_term_redoes_little(gpu, doubtful, monkeypatch):
    x = uniform(300_000)
    x[123_456] = doubtful
    read, terms = [], device._terms.Reader.terms
    monkeypatch.setattr(
        device._terms.Reader, "terms", lambda *given: read.append(terms(*given)) or read[-1]
    )
    assert check(gpu, np.sum, x) < 0.01
    assert check(gpu, np.dot, x, x[::-1].copy()) < 0.01
    assert sum(part.size for part in read) < 10_000
    assert check(gpu, lambda x: x * 3, x) < 1e-4


def test_steps_that_overflow(gpu):
    x = np.tile(double32([3e38, -3e38]), 150_000) + uniform(300_000) * 1e36
    check(gpu, np.sum, x)
    check(gpu, np.dot, x, np.ones_like(x))


def test_state_stays_on_the_device(any_device):
    state, step = PROGRAMS[n_body_step](150), any_device.jit(n_body_step)
    on_device = step(*map(any_device.array, state[:3]), 0.01)
    on_device = step(*on_device, state[2], 0.02)
    assert all(isinstance(x, device.Array) and x.shape == (3, 150) for x in on_device)
    assert_same_bits(on_device, n_body_step(*n_body_step(*state), state[2], 0.02))
    assert len(step._traces) == 1


def test_arrays_on_a_device_work_directly(any_device):
    x = uniform(40, 3)
    d = any_device.array(x)
    want = (np.where(x > 0, x, 0.1) / 3).T @ x[:, 0], x[::-2].T.sum(axis=0), x.max()
    x[:] = 0  # the device has its own copy
    assert_same_bits(
        ((np.where(d > 0, d, 0.1) / 3).T @ d[:, 0], d[::-2].T.sum(axis=0), d.max()), want
    )
    assert bool(d.max() > 0)


def test_scalars_are_run_time_values_with_python_arithmetic(any_device):
    def scaled(x, step, turns, flip=False):
        (x,) = device.repeat(turns + 1, lambda x: (x * (1 - step / 3) + step,), (x,))
        return np.where(flip, -x, x)

    jitted, x = any_device.jit(scaled), uniform(50)
    for step, turns, flip in [(0.1, 3, False), (1e-4, 5000, True), (0.7, -1, True)]:
        assert_same_bits(jitted(x, step, turns, flip=flip), scaled(x, step, turns, flip))
    assert len(jitted._traces) == 1


def test_a_result_never_shares_memory_with_an_argument(any_device):
    x, fixed = uniform(5), uniform(5, seed=1)
    jitted = any_device.jit(lambda x: (x, fixed))
    for result in jitted(x):
        result[:] = 0
    assert_same_bits(jitted(x), (uniform(5), uniform(5, seed=1)))


def test_arrays_past_the_limits_are_split(gpu, monkeypatch):
    monkeypatch.setattr(gpu._driver, "piece", 1000)
    monkeypatch.setattr(gpu._driver, "bindings", 12)
    monkeypatch.setattr(_backend, "MOST_THREADS", 512)
    a, b = uniform(2, 50, 50)
    a[49, 49] = 2.0**-140
    check(gpu, lambda a, b: (a.T - np.roll(b, 7), a @ b, a.sum(), a > b), a, b)
    check(gpu, lambda *xs: sum(xs[1:], xs[0]), *uniform(15, 1500))
    with pytest.raises(MemoryError, match="can bind"):
        gpu.jit(np.negative)(uniform(7000))


def test_exhausted_memory_is_a_memory_error(gpu):
    with pytest.raises(MemoryError):
        gpu.jit(lambda x: x + x[:, None])(uniform(50_000))
    if gpu.backend == "webgpu":
        with pytest.raises(MemoryError, match="no room"):
            gpu._driver.allocate(2**40)
    assert _memory.Buffer.of(uniform(3)).on_device(gpu._driver)  # it is still of use
