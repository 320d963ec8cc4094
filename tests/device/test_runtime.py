"""Threads, signals, errors, memory and exit: what a lazy runtime could get wrong in silence."""

import gc
import os
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from device_programs import assert_same_bits, check, uniform
from programs import python

import double32_dtype.numpy as xp
from double32_dtype import device, double32

needs_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer")


def on_stand_in(code, **options):
    """In a process of its own, with `np` on the emulated GPU."""
    start = "import cuda_stand_in; cuda_stand_in.install(); import double32_dtype.numpy as np\n"
    environment = {"PYTHONPATH": os.pathsep.join(sys.path), "DOUBLE32_DEVICE": "cuda"}
    return python(start + code, environment=environment | options.pop("environment", {}), **options)


@pytest.fixture(params=[0, 20, 4096])
def placing(request, lazy, monkeypatch):
    """Work runs on the device, on both sides, or on the host."""
    monkeypatch.setattr(lazy.queue, "small", request.param)
    return lazy


def test_an_index_in_another_position_is_another_write(eager_or_lazy):
    def program(a, b, i, j):
        a[i, i, j], a[i, j, i] = 1, 2
        np.add.at(b, (i, i, j), 1), np.add.at(b, (i, j, i), 2)
        return a, b

    check(eager_or_lazy, program, *uniform(2, 3, 3, 3), np.array([0, 1, 1]), np.array([2, 0, 2]))


@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
@pytest.mark.parametrize("change", ["shift", "sort", "fallback"])
def test_threads_that_own_their_rows(placing, change):
    def work(rows, i):
        for _ in range(10):
            if change == "shift":
                rows[i, 1:] = rows[i, :-1] + 1
            elif change == "sort":
                rows[i] *= -1
                rows[i].sort()
            else:
                np.put(rows[i], [0, 3], rows[i, -2:] + 1)

    want, interval = uniform(40, 12), sys.getswitchinterval()
    got = placing.array(want) + 0
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, [got] * 40, range(40)))
    finally:
        sys.setswitchinterval(interval)
    for i in range(40):
        work(want, i)
    assert_same_bits(got, want)


SIGNALS = """
import random, signal, numpy
class Stop(Exception): ...
def stop(*_): raise Stop
def trials(handler, step):
    signal.signal(signal.SIGALRM, handler)
    for _ in range(60):
        v, z, done = np.zeros(9), np.zeros(9, complex), [0]
        seen.append((v, done))
        try:
            signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 3e-4))
            for _ in range(100):
                step(v, z)
                done[0] += 1
            signal.setitimer(signal.ITIMER_REAL, 0)
        except Stop:
            pass
        yield numpy.array(v), numpy.array(z), done[0]
def add(v, z): v += 1
def add_to_part(v, z): v[1:] += 1
def add_complex(v, z): z[1:] += 1 + 1j
def read(*_):
    v, done = seen[-1]
    reads.append(float(v[-1] + 0) - done[0])
random.seed(0)
seen, reads = [], []
for step in add, add_to_part:
    assert all(set(v[1:]) in ({n}, {n + 1}) for v, _, n in trials(stop, step))
    assert all(set(v[1:]) == {100} for v, _, _ in trials(read, step))
assert reads and set(reads) <= {0, 1}
assert all((z.real == z.imag).all() for _, z, _ in trials(stop, add_complex))
"""


@needs_timer
@pytest.mark.parametrize("small", ["0", "4096"])
def test_a_signal_handler_sees_a_whole_number_of_steps(lazy, small):
    on_stand_in(SIGNALS, environment={"DOUBLE32_SMALL": small})


def test_a_bad_index_spoils_what_depends_on_it_and_nothing_else(gpu):
    x = gpu.array(uniform(5)) + 0
    with gpu:
        y, beside = x[xp.arange(3) * 4], x[xp.arange(3) * 2]
    fused, later = y * 2, y + 1
    gpu.queue.submit()
    later, written = later + 1, x[:3] + 0
    written[1:] = y[1:]
    with ThreadPoolExecutor(1) as pool:
        assert_same_bits(pool.submit(np.asarray, beside).result(), uniform(5)[::2])
    for spoiled in (y, fused, later, written, y, y[0] + 1, y.sum()):
        with pytest.raises(IndexError, match="out of bounds"):
            np.asarray(spoiled)
    y[...] = 1
    assert_same_bits((y, x + 1), (np.ones(3, double32), uniform(5) + 1))


def test_synchronize_raises_an_error_that_no_read_has(lazy):
    lazy.array(uniform(5))[lazy.array([9]) + 0]
    with pytest.raises(IndexError):
        lazy.synchronize()
    lazy.synchronize()


def test_a_redone_element_that_is_dropped_raises_each_time(new_device, monkeypatch):
    gpu = new_device("webgpu")
    driver, values = gpu.queue.driver, uniform(9)
    values[4] = np.inf
    submit, dropping = driver.device.queue.submit, [False]
    together = driver.submit_together

    def drop_the_move(calls):
        dropping[0] = calls[0].threads == 1
        together(calls)
        dropping[0] = False

    monkeypatch.setattr(driver.device.queue, "submit", lambda work: dropping[0] or submit(work))
    monkeypatch.setattr(driver, "submit_together", drop_the_move)
    result = gpu.array(values) * 3
    for _ in range(2):
        with pytest.raises(RuntimeError, match="dropped"):
            np.asarray(result)


class Walker:
    def __init__(self):
        self.generator = np.random.RandomState(0)

    def kick(self):
        return self.generator.choice([-1.0, 1.0])


def test_a_step_that_draws_is_a_random_walk_even_if_two_draws_agree(lazy):
    rng, walker, coin = np.random.default_rng(0), Walker(), random.Random(0)
    signs = iter([1.0, 1.0] + [1.0, -1.0] * 999)
    for step in [
        lambda x: (x + rng.choice([-1.0, 1.0]),),
        lambda x: (x + walker.kick(),),
        lambda x: (x + coin.choice([-1.0, 1.0]),),
        lambda x: (x + random.choice([-1.0, 1.0]),),
        lambda x: (x + next(signs),),
    ]:
        for _ in range(8):
            assert abs(device.repeat(100, step, (lazy.array(np.zeros(4)),))[0][0]) < 70


def test_a_chain_of_indices_is_not_kept(lazy):
    counts, old, blocks = lazy.array(np.zeros((4, 4))), lazy.array([0, 1, 2]), []
    for _ in range(3):
        for turn in range(200):
            new = lazy.array([turn % 4, 1, 2])
            np.add.at(counts, (new, old), 1)
            old = new
        lazy.synchronize(), gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert blocks[2] <= blocks[1] + 1000


def test_uploads_with_no_read_reuse_their_buffers(new_device):
    gpu, noise, allocated = new_device("cuda"), uniform(8), []
    x = gpu.array(noise)
    for _ in range(3):
        for _ in range(2500):
            x = x + noise
        allocated.append(gpu.queue.pool.allocated)
    assert allocated[2] <= 1.1 * allocated[0]


def test_a_steady_loop_on_large_arrays_allocates_nothing(new_device, monkeypatch):
    monkeypatch.setattr("double32_dtype.device.runtime.memory.ALWAYS_KEPT", 0)
    gpu, sizes = new_device("cuda"), []
    allocate, x = gpu.queue.driver.allocate, gpu.array(uniform(50_000))
    monkeypatch.setattr(gpu.queue.driver, "allocate", lambda n: sizes.append(n) or allocate(n))
    for turn in range(8):
        if turn == 3:
            sizes.clear()
        temporaries = x * 2, x[::2] + 1
        gpu.synchronize()
        del temporaries
        for _ in range(3):  # each is a wait, through which those buffers lie idle
            float(x[:9].sum())
    assert sizes == []


def test_buffers_of_ever_new_sizes_are_freed(new_device, monkeypatch):
    monkeypatch.setattr("double32_dtype.device.runtime.memory.ALWAYS_KEPT", 0)
    gpu = new_device("cuda")
    x = gpu.array(uniform(20_000))
    for size in range(1000, 20_000, 200):
        np.asarray(x[:size] * 2)
    assert gpu.queue.pool.allocated <= 7 * x.nbytes


def test_a_handler_of_errors_needs_no_hash(lazy):
    class Log(list):
        write = list.append

    with np.errstate(all="log", call=(log := Log())):
        result = 1 / lazy.array([0.0, 1.0])
    assert (result.tolist(), len(log)) == ([np.inf, 1], 1)


def test_an_exception_in_the_scheduler_costs_only_its_batch(new_device, monkeypatch):
    gpu = new_device("cuda")
    x = gpu.array(uniform(9))
    with monkeypatch.context() as patch:
        patch.setattr(gpu.queue.plans, "find", lambda *_: 1 / 0)
        lost = x * 2
        gpu.queue.submit()
    assert_same_bits(x * 3, uniform(9) * 3)
    with pytest.raises(RuntimeError, match="division by zero"):
        np.asarray(lost)


def test_a_kernel_that_fails_to_compile_costs_only_its_results(new_device, monkeypatch):
    def program(x):
        ranked = np.sort(x.cumsum()[::-1].cumsum()).cumsum()
        return ranked, (x + 1).cumsum()[::-1].cumsum().cumsum()

    def refusing_sorts(task):
        is_sort = any(x.step.op.name == "sort" for x in task.instructions.values())
        return 1 / 0 if is_sort else launches_of(task)

    gpu, values = new_device("cuda"), uniform(5000)
    x, launches_of = gpu.array(values), gpu.queue.launches_of
    with monkeypatch.context() as patch:
        patch.setattr(gpu.queue, "launches_of", refusing_sorts)
        lost, kept = program(x)
        assert_same_bits(kept, program(values)[1])
    with pytest.raises(RuntimeError, match="division by zero"):
        np.asarray(lost)
    assert_same_bits(program(x), program(values))
    del x, lost, kept
    gc.collect(), gpu.synchronize()
    assert gpu.queue.pool.in_use == 0


def test_a_loop_takes_its_buffers_from_the_pool_once(new_device, monkeypatch):
    gpu, counts = new_device("cuda"), []
    take, x = Mock(wraps=gpu.queue.pool.take), gpu.array(uniform(5000))
    monkeypatch.setattr(gpu.queue.pool, "take", take)
    for turns in (4, 4, 40):
        take.reset_mock()
        for _ in range(turns):
            x = x.cumsum() / 5000
        gpu.synchronize()
        counts.append(take.call_count)
    assert 0 < counts[2] <= counts[1]


@pytest.mark.parametrize("ndim", [33, 64])
def test_arrays_of_many_axes(eager_or_lazy, ndim):
    def program(a):
        a[..., 0] = 2
        return a + 1, a.sum(-1), np.where(a > 0, a, a.T.T), np.concatenate([a, a])

    check(eager_or_lazy, program, uniform(6).reshape(2, *[1] * (ndim - 2), 3))


def test_indexing_by_six_arrays_fits_metal_s_buffers(new_device):
    gpu = new_device("cuda", lambda x: setattr(x, "target", replace(x.target, buffers=7)))
    x, indices = uniform(3**6).reshape((3,) * 6), np.random.default_rng(0).integers(-3, 3, (6, 50))
    check(gpu, lambda x, *i: (x[i], x[::-1, :, ::-1][i]), x, *map(np.copy, indices))


def test_an_unread_error_is_printed_at_exit(lazy):
    assert "IndexError" in on_stand_in("y = np.ones(5)[np.arange(3) * 4]").stderr


def test_a_daemon_thread_at_work_does_not_abort_the_exit(open_device):
    open_device("opencl")
    code = """
import threading, time, double32_dtype.numpy as np
def work():
    x = np.ones(100_000)
    while True:
        x = np.sin(x)
        float(x[0])
        started.set()
started = threading.Event()
threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    assert python(code, environment={"DOUBLE32_DEVICE": "opencl"}).stderr == ""
