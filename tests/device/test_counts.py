"""What programs cost, as counts: compiles, launches, waits and bytes."""

import copy
import functools
import gc
import itertools
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from device_programs import (
    PROGRAMS,
    assert_same_bits,
    check,
    conjugate_gradients,
    n_body_step,
    uniform,
)

from double32_dtype import device, double32
from double32_dtype.device.kernel import status
from double32_dtype.device.runtime import driver as drivers
from double32_dtype.device.runtime import memory, ready, recording
from double32_dtype.device.schedule import plan


class counting:
    """The device's counts for a block, and for the wait at its end."""

    def __init__(self, gpu):
        self.gpu = gpu

    def __enter__(self):
        self.gpu.synchronize()
        self.before = copy.copy(self.gpu.queue.driver.counts)
        return self

    def __exit__(self, *_):
        self.gpu.synchronize()
        for name, count in vars(self.gpu.queue.driver.counts).items():
            setattr(self, name, count - getattr(self.before, name))


def with_limits(**limits):
    return lambda driver: setattr(driver, "target", replace(driver.target, **limits))


def test_lengths_and_offsets_are_no_part_of_a_kernel(new_device):
    gpu, x = new_device("cuda"), uniform(9000)
    a = gpu.array(x)
    with counting(gpu) as cost:
        for i in range(60):
            part = slice(i, 2 * i + 1 + 2 * i * i)
            a[part] *= 0.5 + i / 60
            x[part] *= 0.5 + i / 60
            assert_same_bits(
                (a[part] * 2 + 1, (a[part] ** 2).sum()), (x[part] * 2 + 1, (x[part] ** 2).sum())
            )
    assert cost.compiles <= 12
    with counting(gpu) as cost:
        assert_same_bits(list(a.reshape(3, -1).T[:200] + 1), list(x.reshape(3, -1).T[:200] + 1))
    assert cost.compiles <= 2


def test_a_chain_is_one_launch(gpu):
    def chain(a, b):
        return np.exp(a.T[1:] - np.roll(b, 3, 1)[:-1]) * 2, b[1:] + 1

    def in_place(a, b):
        for _ in range(10):
            a *= 0.9
            a += b
        return a

    def distance(a, b):
        return np.sqrt(((a[:, :3] - b[0, :3]) ** 2).sum(axis=-1))

    for function in (chain, in_place, distance):
        for call in (function, gpu.jit(function)):
            a, b = map(gpu.array, uniform(2, 9, 9))
            with counting(gpu) as cost:
                result = call(a, b)
            assert cost.launches == 1
            assert_same_bits(result, function(*uniform(2, 9, 9)))


def test_a_stencil_costs_in_proportion_to_its_steps(new_device, monkeypatch):
    gpu, terms, text = new_device("cuda"), [], []
    compose, compile = plan.compose, gpu.queue.driver.compile
    monkeypatch.setattr(plan, "compose", lambda *args: terms.append(1) or compose(*args))
    monkeypatch.setattr(
        gpu.queue.driver, "compile", lambda k: text.append(len(repr(k))) or compile(k)
    )

    def rolled(u, steps):
        for _ in range(steps):
            u = (np.roll(u, 1) + np.roll(u, -1)) / 2
        return u

    def sliced(u, steps):
        for _ in range(steps):
            u = (u[2:] + u[1:-1] + u[:-2]) / 3
        return u

    for stencil in (rolled, sliced):
        costs = []
        for steps in (10, 40):
            terms.clear(), text.clear()
            check(gpu, stencil, uniform(300), steps)
            costs.append(np.array([len(terms), sum(text)]))
        assert (costs[1] <= 4.5 * costs[0]).all()


def test_memory_is_flat(lazy):
    u, used = lazy.array(uniform(5000)), []
    for _ in range(4):
        for _ in range(2500):
            u[1:] += 1e-3 * u[:-1]
        lazy.synchronize(), gc.collect()
        used.append((lazy.queue.pool.allocated, sys.getallocatedblocks()))
    assert used[-1][0] <= used[1][0]
    assert used[-1][1] <= used[1][1] + 1000


def test_caches_are_bounded(new_device, monkeypatch):
    monkeypatch.setattr(drivers, "MOST_PROGRAMS", 3)
    gpu = new_device("cuda")
    for n in range(100):
        np.asarray([np.negative, abs, np.floor, np.ceil, np.sign][n % 5](gpu.array(uniform(n + 2))))
    assert len(gpu.queue.driver.programs) == 3
    assert gpu.queue.compiled.cache_info().currsize <= 64


def test_steps_that_read_no_value_seldom_wait(gpu):
    matrix, b = map(gpu.array, PROGRAMS[conjugate_gradients](40))
    with counting(gpu) as cost:
        for _ in range(300):
            image = matrix @ b
            b = image / np.sqrt(image @ image)
    assert cost.launches >= 1200
    assert cost.waits <= 45


def test_the_work_in_flight_is_bounded(new_device):
    gpu = new_device("cuda")
    x = gpu.array(uniform(2**17))
    for _ in range(600):
        x = np.roll(x, 1) + uniform(1)
        gpu.queue.submit()
    assert len(gpu.queue.stream.in_flight) <= 256
    assert gpu.queue.pool.allocated <= 4 * x.nbytes


def test_one_nan_brings_little_back(gpu):
    x = uniform(4_000_000)
    x[1_234_567] = np.nan
    a = gpu.array(x)
    for function in (lambda x: x * 3 + x[::-1], np.sum, lambda x: x @ x):
        with counting(gpu) as cost:
            result = function(a)
        assert cost.bytes_down < 2**20
        assert_same_bits(result, function(x))


@pytest.mark.parametrize("doubtful", [2.0**-130, np.nan, np.inf])
def test_one_doubtful_term_redoes_little(gpu, doubtful):
    x = uniform(300_000)
    x[123_456] = doubtful
    assert check(gpu, np.sum, x) < 0.01
    assert check(gpu, np.dot, x, x[::-1].copy()) < 0.01
    assert check(gpu, lambda x: x * 3, x) < 1e-4


def test_a_lasting_nan_is_not_quadratic(open_device):
    gpu, x = open_device("webgpu"), uniform(50)
    x[0] = np.nan
    a = gpu.array(x)

    def spread(*arrays):
        for _, y in itertools.product(range(60), arrays):
            y[1:] = y[1:] * 0.5 + y[:-1]

    with pytest.warns(device.FallbackWarning, match=r"took \d+ waits"), counting(gpu) as cost:
        spread(a, x)
    assert cost.launches <= 4 * 120
    assert cost.compiles <= 3  # a retry would not help
    assert_same_bits(a, x)


def test_everyday_work_is_not_in_doubt(open_device):
    def kepler(mean):
        anomaly = mean.copy()
        for _ in range(8):
            anomaly -= (anomaly - 0.6 * np.sin(anomaly) - mean) / (1 - 0.6 * np.cos(anomaly))
            float(anomaly[0])
        return anomaly

    gpu, x = open_device("webgpu"), uniform(20_000) / 3
    assert check(gpu, kepler, x * 9) < 0.05
    assert check(gpu, np.sin, x * 3e8) < 0.05
    assert check(gpu, np.divide, x * 1e-15, 2 + x[::-1]) < 0.05


def test_a_quotient_next_to_a_tie_is_not_in_doubt(open_device):
    words = [
        ["-0x1.2c8286p-2", "-0x1.291c54p-27", "0x1.3691bep-1", "-0x1.0466ep-32"],
        ["-0x1.291146p-2", "0x1.dfdadp-30", "0x1.f8802ap-2", "-0x1.4d9f14p-27"],
    ]
    x, y = np.vectorize(float.fromhex)(words).astype(np.float32).view(double32)
    assert check(open_device("webgpu"), np.divide, x, y) == 0


def diffuse_in_place(u):
    for _ in range(50):
        u[1:-1] += 0.2 * (u[2:] - 2 * u[1:-1] + u[:-2])
    return u, u.sum(), u.max(), u @ u


@pytest.mark.filterwarnings("error")
def test_tails_are_worked_out_on_the_device(open_device):
    """A tenth of the pulse is too small for the first try, and some of that is subnormal."""
    gpu, x = open_device("webgpu"), np.linspace(-20, 20, 2001, dtype=double32)
    want, on_device = diffuse_in_place(np.exp(-x * x)), gpu.array(x)
    assert np.count_nonzero((want[0] > 0) & (want[0] < 2.0**-126)) > 50
    costs = []
    for _ in range(3):
        with counting(gpu) as cost:
            got = diffuse_in_place(np.exp(-on_device * on_device))
        assert_same_bits(got, want)
        costs.append(cost)
    assert costs[2].waits <= 2
    assert costs[2].compiles == 0


def test_diffusion_of_a_pulse_waits_at_most_5_times_once_warm(open_device):
    def diffuse(x):
        u = np.exp(-x * x)
        for _ in range(50):
            u = u + 0.2 * (np.roll(u, 1) + np.roll(u, -1) - 2 * u)
        return u

    gpu, x = open_device("webgpu"), np.linspace(-20, 20, 2001, dtype=double32)
    assert_same_bits(diffuse(gpu.array(x)), diffuse(x))
    with counting(gpu) as cost:
        assert_same_bits(diffuse(gpu.array(x)), diffuse(x))
    assert cost.waits <= 5


def test_a_long_launch_is_cut_for_its_retry(new_device):
    gpu, x = new_device("webgpu"), np.ldexp(uniform(300_000), -120)
    gpu.queue.stream.measure_rate = lambda *_: None
    gpu.queue.stream.rate = 2e8  # so one launch takes every thread, and a retry only a few
    a = gpu.array(x)
    for _ in range(3):
        with warnings.catch_warnings(action="ignore"), counting(gpu) as cost:
            a += a
        x += x
    assert cost.bytes_down < 100
    assert cost.launches >= 6
    assert_same_bits(a, x)


def test_what_a_retry_leaves_in_doubt_still_goes_to_the_host(open_device):
    def scale_and_mix(u, factors):
        for _ in range(3):
            u *= factors
            u[1:] = u[1:] / 2 + u[:-1]
        return u

    gpu = open_device("webgpu")
    u, factors = np.ldexp(uniform(3000), np.arange(3000, dtype=np.int32) % 150 - 149), uniform(3000)
    check(gpu, scale_and_mix, u, factors)
    assert check(gpu, scale_and_mix, u, factors) == 0
    u[[7, 2000]], factors[2000] = (np.nan, 1e20), 1e10
    assert 0 < check(gpu, scale_and_mix, u, factors) < 0.01
    with np.errstate(invalid="ignore"), pytest.warns(RuntimeWarning, match="overflow.* multiply"):
        np.asarray(scale_and_mix(gpu.array(u), gpu.array(factors)))


def test_much_doubt_is_warned_of_unless_tiny_words_may_flush(open_device):
    x = uniform(70_000) * 1e-12
    x[0] = np.inf
    with pytest.warns(device.FallbackWarning, match="in doubt"):
        assert_same_bits(open_device("webgpu").jit(np.square)(x), x * x)
    square = open_device("webgpu", flush_to_zero=True).jit(np.square)
    assert np.allclose(square(x).astype(float), x.astype(float) ** 2, 2**-22, 2.0**-126)
    assert square.redone < 1e-4


@pytest.mark.parametrize("turns", [1000, 5000])
def test_the_mandelbrot_loop_is_one_kernel_with_8_storage_buffers(new_device, turns):
    def escape(real, imaginary):
        def step(x, y, count):
            stays = x * x + y * y <= 4
            return (
                np.where(stays, x * x - y * y + real, x),
                np.where(stays, 2 * x * y + imaginary, y),
                count + stays,
            )

        return device.repeat(turns, step, (real, imaginary, np.zeros_like(real, np.int32)))

    gpu = new_device("webgpu", with_limits(buffers=8 - 1))
    with counting(gpu) as cost:
        assert check(gpu, escape, *(0.9 + uniform(2, 7, 9) / 3)) == 0
    assert (cost.compiles, cost.launches) == (
        2,
        1 + -(-turns // 2048),
    )  # the first copies the state


def test_an_n_body_step_stores_no_large_table_of_pairs(new_device, monkeypatch):
    monkeypatch.setattr(recording, "ENOUGH", 16)  # so that batches end inside the steps
    gpu, sizes = new_device("cuda"), []
    capacities = memory.capacities

    def noting_bytes(dtype, size, piece):
        sizes.append(size * dtype.itemsize)
        return capacities(dtype, size, piece)

    for module in memory, ready:
        monkeypatch.setattr(module, "capacities", noting_bytes)
    *state, masses, dt = PROGRAMS[n_body_step](1030)
    state, masses = map(gpu.array, state), gpu.array(masses)
    for _ in range(3):
        state = n_body_step(*state, masses, dt)
    gpu.synchronize()
    assert max(sizes) <= 3 * 1030 * 3 * 32 * 8  # a row of lanes for each leaf of each sum


@pytest.mark.parametrize("backend", ["opencl", "webgpu"])
def test_arrays_past_the_limits_are_split(new_device, backend, monkeypatch):
    gpu = new_device(backend, with_limits(piece=1000, buffers=12))
    monkeypatch.setattr(status, "MOST_THREADS", 512)
    a, b = uniform(2, 50, 50)
    a[49, 49] = 2.0**-140
    check(gpu, lambda a, b: (a.T - np.roll(b, 7), a @ b, a.sum(), a > b), a, b)
    check(gpu, lambda *xs: sum(xs[1:], xs[0]), *uniform(15, 1500))
    with pytest.raises(MemoryError, match="can bind"):
        gpu.jit(np.negative)(uniform(7000))


def test_reductions_fill_the_device(lazy, monkeypatch):
    threads, submit = [], lazy.queue.driver.submit
    monkeypatch.setattr(
        lazy.queue.driver,
        "submit",
        lambda calls: threads.extend(x.threads for x in calls) or submit(calls),
    )
    x = lazy.array(np.ones(2**20, double32))
    for reduce in (np.sum, np.max, lambda x: x @ x):
        threads.clear()
        float(reduce(x))
        assert sum(threads) >= 2**20 // 32


def test_a_loop_over_elements_does_not_wait_for_each(lazy):
    values = uniform(5000)
    x = lazy.array(values) * 2
    with counting(lazy) as cost:
        assert [bool(v > 0) for v in x] == (values > 0).tolist()
    assert max(cost.waits, cost.launches) <= 40
    x[7] = 9
    assert (x[7], x[8], x.max()) == (9, 2 * values[8], 9)


@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
def test_the_fallback_moves_only_what_it_is_given(lazy):
    def program(a):
        np.put(a[3], [4, 1], [7, 8])
        np.place(a[::-1, 5], a[9] > a[8], [1, 2])
        return np.choose([0, 1, 1], a[:2, 7:10]), a

    x, want = lazy.array(uniform(300, 300)) + 0, program(uniform(300, 300))
    lazy.synchronize()
    with counting(lazy) as cost:
        got = program(x)
    assert cost.bytes_up + cost.bytes_down < x.nbytes / 20
    assert_same_bits(got, want)


def test_random_branches_do_not_compile_for_ever(new_device):
    def program(x, v, choices):
        for turn, choice in enumerate(choices):
            x, v = [lambda x, v: (x + v, v), lambda x, v: (x, v - x * 0.1)][choice](x, v)
            if turn % 8 == 7:
                np.asarray(x)
        return x, v

    gpu, choices = new_device("cuda"), np.random.default_rng(0).integers(0, 2, 800)
    with counting(gpu) as cost:
        got = program(*gpu.array(uniform(2, 50)), choices)
    assert_same_bits(got, program(*uniform(2, 50), choices))
    assert cost.compiles <= 24
    steady = program(*got, [0, 1] * 40)
    with counting(gpu) as cost:
        program(*steady, [0, 1] * 40)
    assert cost.launches == 10  # a batch that keeps coming is fused after all


def test_a_loop_that_fills_an_array_builds_its_kernels_once(new_device):
    def history(y, sizes):
        for i in range(1, len(y) - 1):
            y[i + 1] = y[i] * 1.25 - y[i - 1]
            sizes[i] = (y[i + 1] * 2.0**40).astype(int).sum()  # in doubt where it is too large
        return y, sizes

    gpu, y = new_device("cuda"), uniform(400, 50)
    y[:2, 7] = 1e7
    assert check(gpu, history, y, np.zeros(400, int)) > 0
    assert gpu.queue.built.cache_info().misses <= 20


def test_a_step_that_picks_many_elements_is_still_one_loop(lazy):
    terms, calls = lazy.array(uniform(50)) / 50, []

    def step(x):
        calls.append(x.shape)
        return (functools.reduce(lambda total, i: total * x + terms[i], range(20), x),)

    device.repeat(100, step, (lazy.array(uniform(8)) / 9,))
    assert len(calls) == 2


def launches(gpu, function, *arguments):
    """Of one call, whose results must have NumPy's bits."""
    arrays = [gpu.array(x) for x in arguments]
    with counting(gpu) as cost:
        got = function(*arrays)
    assert_same_bits(got, function(*[x.copy() for x in arguments]))
    return cost.launches


def copied_column(p):
    p[:, -1] = p[:, -2]
    return p


def interpolated(u):
    u[:, 1:-1:2] = 0.5 * (u[:, :-2:2] + u[:, 2::2])
    return u


def changed_where_it_lies(p):
    p[1:-1, 0] = p[1:-1, 0] * 2 + p[1:-1, 1] * p[1:-1, 2]
    return p


def read_before_a_write(u):
    v = u[1:] * 2
    u[0] = 0
    return u, np.sqrt(abs(v)) + 1


def read_before_it_is_overwritten(u):
    v = u * 2
    u[0] = 0
    return u, np.sqrt(abs(v)) + u


def filled_by_rows(s):
    slope, shared = np.empty_like(s[:3]), s[0] * s[1]
    slope[0] = shared - s[2]
    slope[1] = shared + s[2]
    slope[2] = 0
    return slope


def streamed(f):
    density = f[0] + f[1] + f[2]
    for i in range(9):
        f[i] = np.roll(f[i] + 0.8 * (density - f[i]), i - 4)
    return f


@pytest.mark.parametrize(
    ("function", "count"),
    [
        (copied_column, 1),
        (interpolated, 1),
        (changed_where_it_lies, 1),
        (read_before_a_write, 2),
        (read_before_it_is_overwritten, 3),
        (filled_by_rows, 1),
        (streamed, 2),
    ],
)
def test_a_write_stops_only_the_fusion_of_what_it_overwrites(lazy, function, count):
    assert launches(lazy, function, uniform(9, 11)) == count


def test_a_plan_is_not_used_for_offsets_that_make_its_slices_overlap(new_device):
    def shifted(u, source, target):
        u[target : target + 8] = u[source : source + 8] * 2
        return u

    gpu = new_device("cuda")
    for source, target, count in (1, 20, 1), (30, 2, 1), (5, 6, 2), (3, 11, 1), (4, 11, 2):
        step = functools.partial(shifted, source=source, target=target)
        assert launches(gpu, step, uniform(40)) == count
    assert gpu.queue.plans.kept.cache_info().misses == 1


def slope(s):
    x, y, z = s
    return np.stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])


def test_runge_kutta_steps_with_stacks_are_one_launch(gpu):
    def steps(s):
        for _ in range(2):
            a = slope(s)
            s = s + 0.005 * (a + slope(s + 0.01 * a))
        return s

    assert launches(gpu, steps, uniform(3, 50)) == 1


def test_each_long_step_with_stacks_has_the_same_kernel(new_device):
    def steps(s):
        for _ in range(6):
            a = slope(s)
            b = slope(s + 0.005 * a)
            c = slope(s + 0.005 * b)
            s = s + 0.01 / 6 * (a + 2 * b + 2 * c + slope(s + 0.01 * c))
        return s

    gpu = new_device("cuda")
    with counting(gpu) as cost:
        assert launches(gpu, steps, uniform(3, 50)) == 6
    assert cost.compiles <= 2


@pytest.mark.parametrize(
    "join", [np.concatenate, np.stack, np.vstack, np.hstack, np.dstack, np.column_stack]
)
def test_a_join_is_fused_with_its_pieces_and_its_reader(lazy, join):
    assert launches(lazy, lambda a, b: join([a + b, a * b, a]) * 2, *uniform(2, 4, 5)) == 1
    assert launches(lazy, lambda a, b: join([a + b, a * b, a]) * 2, *uniform(2, 5)) == 1


def test_an_array_of_arrays_is_one_launch(lazy):
    a, b = map(lazy.array, values := uniform(2, 5))
    with counting(lazy) as cost:
        got = lazy.array([[a + b, a], [b, a * b]])
    a, b = values
    assert_same_bits(got, np.array([[a + b, a], [b, a * b]]))
    assert cost.launches == 1


@pytest.mark.parametrize("axis", [0, 1])
def test_thousands_of_pieces_of_a_few_arrays_are_one_launch(gpu, axis):
    def ragged(a, b):
        sides = [(a, b[::-1])[i % 2][i % 37 :][: i % 5] for i in range(4000)]
        return np.concatenate([x.T if axis else x for x in sides], axis)

    a, b = uniform(2, 1400, 3)
    assert launches(gpu, ragged, a, b) == 1
    assert launches(gpu, lambda a: np.stack([a[i % 999 :][:9] for i in range(4000)], axis), a) == 1


@pytest.mark.parametrize(("buffers", "count"), [(64, 3), (7, 20)])
def test_separate_pieces_fill_the_buffers_of_each_launch(new_device, buffers, count):
    gpu, values = new_device("cuda", with_limits(buffers=buffers)), uniform(100, 4200)
    assert launches(gpu, lambda *pieces: np.stack(pieces), *values) == count


def test_a_growing_list_is_stacked_by_few_kernels(new_device):
    gpu, values, history = new_device("cuda"), uniform(70, 4200), []
    with counting(gpu) as cost:
        for row in values:
            history.append(gpu.array(row) * 2)
            assert_same_bits(np.stack(history), values[: len(history)] * 2)
    assert cost.compiles <= 24


def test_many_small_pieces_on_the_host_go_up_together(lazy):
    pieces = [uniform(2, i % 7 + 1) for i in range(500)]
    assert launches(lazy, lambda x: np.hstack([x * 2, *pieces]), uniform(2, 9)) == 2


def test_scalars_are_worked_out_in_the_kernels_that_use_them(gpu):
    def update(x, p, size, product):
        length = size / product
        x += length * p
        return x, p - size / length * x, length

    x, p = uniform(2, 300)
    assert launches(gpu, update, x, p, *map(np.array, uniform(2))) == 1
    x[[0, 7]] = 2.0**-130  # threads in doubt must not lose the scalar
    check(gpu, update, x, p, *map(np.array, uniform(2)))


@pytest.mark.parametrize("axes", [(0, 2), (2, 1, 0), (1, -2, 0)])
def test_a_roll_along_several_axes_is_one_launch(lazy, axes):
    def rolled(a):
        return np.roll(a[1:].transpose(1, 2, 0), (2, -1, 7)[: len(axes)], axes) * 2

    assert launches(lazy, rolled, uniform(4, 5, 6)) == 1


@pytest.mark.parametrize("size", [8, 100_000])
def test_a_sum_takes_at_most_40_python_calls(lazy, size):
    x, calls = lazy.array(np.arange(size) / 7), []
    np.sum(x)
    sys.setprofile(lambda frame, event, _: calls.append(frame) if event == "call" else None)
    try:
        np.sum(x)
    finally:
        sys.setprofile(None)
    assert 0 < len(calls) <= 40
