"""Each kind of kernel gives NumPy's bits, on operands of every size and at ragged lengths."""

from dataclasses import replace

import numpy as np
import pytest
from device_programs import PROGRAMS, check, uniform
from oracle import everything, words
from pinned import full_width
from random_programs import Rows, check_random_program
from ufunc_table import arguments_for, as_bytes

from double32_dtype import device, double32
from double32_dtype._operations import OPERATIONS
from double32_dtype.device.ops import products, writes
from double32_dtype.device.ops.formula import Formula


def terms(*shape):
    return full_width("terms", int(np.prod(shape))).reshape(shape)


@pytest.mark.parametrize("backend", ["numpy", "cuda", "opencl"])
def test_every_ufunc_that_has_a_device_function(open_device, backend):
    ufuncs, gpu = list(OPERATIONS), open_device(backend)
    x, y, z = arguments_for(np._core.umath.clip, 2000)
    n = np.random.default_rng(0).integers(-300, 300, 2000, np.int32)

    def every(x, y, z, n):
        operands = {"P": (x, y, z), "W": [v.astype(np.float32) for v in (x, y, z)], "L": (n, n)}
        return [u(*(operands[k][i] for i, k in enumerate(OPERATIONS[u].inputs))) for u in ufuncs]

    def flat(*arguments):
        return tuple(x for r in every(*arguments) for x in (r if isinstance(r, tuple) else [r]))

    with np.errstate(all="ignore"):
        got = iter(gpu.jit(flat)(x, y, z, n))
        for ufunc, want in zip(ufuncs, every(x, y, z, n), strict=True):
            assert as_bytes(ufunc, [next(got) for _ in range(ufunc.nout)]) == as_bytes(
                ufunc, want
            ), ufunc


def test_other_types(any_device):
    def mixed(x, single, n, truth):
        pairs = x * single, n + x, np.where(truth, single, x), single.astype(double32), truth * x
        logic = ~truth & (n > 0) | (single < 0.1) ^ np.logical_and(x, n)
        return *pairs, logic, x.astype(np.float32), n * n + truth, np.clip(x, -1, single), x < n

    x, y = everything(1, 3000), everything(2, 3000)
    n = (
        np.random.default_rng(0).integers(-(2**31), 2**31, 3000, np.int32)
        >> np.arange(3000, dtype="i4") % 32
    )
    check(any_device, mixed, x, -words(y)[0], n, y > 0)


@pytest.mark.parametrize("length", [0, 1, 5, 20, 33, 64, 65, 530, 560, 8200, 20_011])
def test_sums(any_device, length):
    x = terms(4, length)
    x[1, ::9], x[2] = everything(1, length)[::9], -0.0
    check(any_device, lambda x: x.sum(axis=1), x)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (x.sum(axis=0), x.mean(axis=1, keepdims=True), x.sum(axis=(0, 1))),
        lambda x: ((x.T * 2).sum(axis=0), x.transpose(1, 0, 2).sum(), x[:, 2, ::-1].sum(axis=0)),
        lambda x: (x[1:, 1:].sum(), x[:, 0, 1:].mean(), x.astype(np.float32).sum(dtype=double32)),
        lambda x: (x.max(), x.min(axis=0), x.max(axis=1), np.amin(x, axis=(1, 2))),
    ],
)
def test_reductions_in_numpy_s_order(any_device, function):
    check(any_device, function, terms(2100, 3, 11))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((17, 530), (530, 9)),
        ((2, 8, 3), (3, 20)),
        ((8, 8300), (8300, 8)),
        ((3, 1100), (1100,)),
        ((5,), (2, 5, 3)),
        ((9, 0), (0, 2)),
        ((0, 9), (9, 9)),
    ],
)
def test_products(any_device, left, right):
    a, b = terms(*left), -terms(*right)[::-1].copy()
    if a.size > 50:
        a.flat[:3], a.flat[-1], b.flat[5] = [3e38, 1e-40, -3e38], np.inf, np.nan
    check(any_device, lambda a, b: (a * 3) @ b, a, b)


@pytest.mark.parametrize("length", [1, 2, 3, 7, 13, 16, 17])
def test_short_products(lazy, length):
    a, b = terms(40, 5, length), -terms(40, length, 9)[::-1].copy()
    a[0], a[1, 1], a[2, 2, 0], a[3] = -0.0, 3e38, np.inf, a[3] * 1e-36
    check(lazy, lambda a, b: (a @ b, a[:, 1:] @ b[7, :, 2] + 1), a, b)


@pytest.mark.parametrize("backend", ["cuda", "opencl", "webgpu"])
def test_a_product_with_large_tiles_in_several_strips(new_device, backend, monkeypatch):
    gpu = new_device(backend)  # so that no other test reuses these kernels
    monkeypatch.setattr(products, "ENOUGH_THREADS", 1)
    a, b = terms(9, 1100), -terms(1100, 70)[::-1].copy()
    a[5, 600], b[3, 69] = 1e-40, np.inf
    check(gpu, np.matmul, a, b)


def test_dot_of_stacks(eager_or_lazy):
    check(eager_or_lazy, np.dot, terms(2, 3, 40), terms(4, 40, 5))


def test_a_loop_with_doubt_in_it(any_device):
    def orbit(c):
        def step(z, count):
            return z * z + c, count + (z < 2)

        return device.repeat(30, step, (c, np.zeros_like(c, dtype=np.int32)))

    check(any_device, orbit, everything(3, 500))


def integers(seed, count=3000, dtype=np.int64):
    rng, limits = np.random.default_rng(seed), np.iinfo(dtype)
    n = rng.integers(limits.min, limits.max, count, dtype) >> rng.integers(
        0, limits.bits, count, dtype
    )
    n[rng.integers(count, size=200)] = rng.choice([limits.min, limits.max, -1, 0, 1], 200)
    return n


@pytest.mark.parametrize("dtype", [np.int64, np.int32])
def test_integers_wrap_as_numpy_s_do(any_device, dtype):
    def arithmetic(a, b):
        count = b % 80 - 8
        quotients = a // b, a % b, np.fmod(a, b), a ** (b & 0x7FFFFFFF), a << count, a >> count
        bits = a & b, a | b, a ^ b, ~a, a < b, a >= b, a != b, np.minimum(a, b), np.sign(a)
        totals = (
            a.sum(),
            (a | 1).prod(),
            a.max(),
            a.argmin(),
            a.cumsum(),
            a[:60].reshape(6, 10) @ b[:10],
        )
        return a + b, a - b, a * b, -a, abs(a), *quotients, *bits, *totals

    check(any_device, arithmetic, integers(1, dtype=dtype), integers(2, dtype=dtype))


def test_casts(any_device):
    def casts(x, n):
        from_pairs = [x.astype(dtype) for dtype in (np.int64, np.int32, bool, np.float32)]
        return *from_pairs, *(n.astype(dtype) for dtype in (double32, np.int32, bool, np.float32))

    x = np.concatenate([everything(1, 1500), integers(3, 1500).astype(double32) / 3])
    check(any_device, casts, x, integers(4))
    ordinary = integers(5) >> 1
    assert check(any_device, lambda n: n.astype(double32).astype(np.int64), ordinary) < 0.03


def test_float32_where_it_is_exactly_defined(any_device):
    def single(a, b):
        return a + b, a * b, a / b, np.sqrt(a), -a, abs(a), np.floor(a), a < b, np.isnan(a), a**2

    check(any_device, single, words(everything(1, 2000))[0], words(everything(2, 2000))[0])


def test_remainders(any_device):
    def remainders(x, y):
        return *divmod(x, y), np.fmod(x, y)

    check(any_device, remainders, everything(1, 3000), everything(2, 3000))
    rng = np.random.default_rng(0)
    y = np.where(rng.random(6000) < 0.5, terms(6000), double32(rng.choice([1, -6, 0.1, 360], 6000)))
    multiples = y * np.rint(rng.normal(size=6000) * 2 ** rng.uniform(0, 40, 6000)).astype(double32)
    x = np.where(rng.random(6000) < 0.3, multiples, multiples + terms(6000)[::-1])
    assert check(any_device, remainders, x, y) < 0.01


def test_small_quotients(gpu):
    """A device with doubt lifts their numerators."""
    scales = np.random.default_rng(0).integers(-110, 40, (2, 20_000), np.int32)
    check(gpu, np.divide, *np.ldexp(terms(2, 20_000), scales))


@pytest.mark.parametrize("length", [1, 63, 64, 95, 96, 1000])
def test_prod(any_device, length):
    x = 1 + terms(5, length) / abs(terms(5, length)).max() / 2
    x[1, 0], x[2, -1], x[3], x[4, ::2] = np.inf, 0, x[3] * 1e-30, 1e30
    x[4, 1::2] = 1e-30
    check(any_device, lambda x: (x.prod(axis=1), x.prod(axis=0), x.cumprod(axis=1)), x)


@pytest.mark.parametrize("longest", [33, 8192])
def test_reduceat(any_device, longest):
    counts = np.array(
        [n for n in [1, 2, 5, 33, 34, 65, 66, 513, 514, 1100, 8192] if n <= longest] * 2
    )
    x, starts = terms(counts.sum()), np.cumsum(counts) - counts
    x[starts[len(counts) // 2 + 1 :] + 1] = everything(1, len(counts))[: len(counts) // 2 - 1]
    check(
        any_device,
        lambda x, i: (np.add.reduceat(x, i), np.maximum.reduceat(x + 1, np.append(i[2::-1], i))),
        x,
        starts,
    )


def test_a_scan_longer_than_one_launch(any_device):
    x = terms(3, 4100)
    x[1, 3000], x[2, 2100] = 2.0**-140, np.inf
    check(any_device, lambda x: (x.cumsum(axis=1), x.T.copy().sum(axis=0)), x)


def test_repeated_indices_are_written_in_numpy_s_order(any_device):
    def scatter(x, values, index):
        last_wins, largest = x.copy(), x.copy()
        last_wins[index] = values
        np.maximum.at(largest, index, values + 1)
        np.add.at(x, index, values)
        np.subtract.at(x, (index, index % 3), values[:, 0])
        return x, last_wins, largest, values[index, 1:], x[x > 0]

    values = terms(700, 3)
    values[5] = everything(1, 3)
    check(
        any_device, scatter, terms(40, 3), values, np.random.default_rng(0).integers(-40, 40, 700)
    )


@pytest.mark.parametrize("small", [6, 30])
def test_random_programs_split_between_host_and_device(lazy, small, monkeypatch):
    monkeypatch.setattr(lazy.queue, "small", small)
    for seed in range(100 * small, 100 * small + 40):
        check_random_program(lazy, seed)


@pytest.mark.parametrize("first", range(6))
def test_random_programs(any_device, first):
    count = {"numpy": 600, "cuda": 90, "opencl": 24, "webgpu": 24}[any_device.backend]
    start = 1000 * ["numpy", "cuda", "opencl", "webgpu"].index(any_device.backend)
    for seed in range(start + first, start + count, 6):
        check_random_program(any_device, seed)


@pytest.mark.parametrize(("buffers", "seeds"), [(64, range(10)), (7, range(20, 25))])
def test_random_programs_on_rows(new_device, buffers, seeds):
    def limit(driver):
        driver.target = replace(driver.target, buffers=buffers)

    gpu = new_device("cuda", limit)
    for seed in seeds:
        check_random_program(gpu, seed, 6, Rows)


def test_two_elements_in_a_thread(new_device, monkeypatch):
    def interleave(driver):
        driver.target = replace(driver.target, interleaves=True)

    halved, in_parts = [], Formula.in_parts
    monkeypatch.setattr(writes, "LEAST_INTERLEAVED", 2)
    monkeypatch.setattr(Formula, "in_parts", lambda *x: halved.append(x) or in_parts(*x))
    gpu = new_device("cuda", interleave)
    for seed in range(5000, 5070):
        check_random_program(gpu, seed)
    for seed in range(100, 104):
        check_random_program(gpu, seed, 6, Rows)
    assert len(halved) >= 10


def test_a_large_stencil_in_place(gpu):
    def diffuse(u, weights):
        u[1:-1] += weights * (u[2:] + u[:-2] - 2 * u[1:-1])
        return (np.roll(u, 3, 0) * weights + u).astype(int), u

    u = uniform(302, 257)
    u[[5, 156, 300], [7, 7, 256]] = np.nan, np.inf, -0.0  # whose casts are in doubt
    check(gpu, diffuse, u, uniform(257))


@pytest.mark.parametrize(
    ("program", "size"), list(zip(PROGRAMS, [20_000, 150, 60, 130, 300_000, 70], strict=True))
)
def test_whole_programs(gpu, program, size):
    assert check(gpu, program, *PROGRAMS[program](size)) < 0.1


def test_steps_that_overflow(gpu):
    x = np.tile(double32([3e38, -3e38]), 150_000) + uniform(300_000) * 1e36
    check(gpu, np.sum, x)
    check(gpu, np.dot, x, np.ones_like(x))


def test_a_product_of_several_long_functions(gpu):
    """PoCL dropped terms here, when a kernel had barriers."""
    ones = np.ones(40, double32)
    check(gpu, lambda p, w: (np.sin(p) + np.cos(p) * np.cos(2 * p) * np.sin(3 * p)) @ w, ones, ones)
