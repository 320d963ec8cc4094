"""Shared guards, shared tests for doubt, and retries of tiny values change no bit."""

import itertools

import numpy as np
import pytest
from device_programs import check, uniform
from oracle import everything, raw, words
from shader_as_cuda import run_as_shaders

from double32_dtype import device, double32

QUANTUM = 2.0**-149
HIGH_AND_LOW_WORDS = [
    *((hi, 0) for hi in [0.0, -0.0, 1, -1, 3, 2.0**-75, 2.0**100, 2.0**103, np.inf, np.nan]),
    (2.0**-75, 2.0**-100),  # times 2^-75, the high words give zero, but the pairs one quantum
    (0.5, -QUANTUM),  # times the next, this has a low word of -0
    (1, QUANTUM),
    (np.finfo(np.float32).max, -(2.0**102)),  # plus 2^103, a step overflows but the sum does not
]
CHAINS = {
    "products": lambda x, y, z: x * y * z,
    "sums": lambda x, y, z: x + y - z,
    "mixed": lambda x, y, z: (x * y - z * x) * y + np.square(z),
    "a step that is also stored": lambda x, y, z: (p := x * y, p * z),
    "a step that something else reads": lambda x, y, z: np.where(z > 0, p := x * y, p + z),
    "an overflow that a quotient hides": lambda x, y, z: z / (x * y + x) + z * y,
    "a loop": lambda x, y, z: device.repeat(3, lambda x, y: (x * y, x * y - z), (x, y)),
}


@pytest.fixture(params=["cuda", "opencl"])
def strict_gpu(request, open_device):
    return open_device(request.param)


def operands():
    """Every triple of the hard cases, ordinary values, and values of every size."""
    hard = raw(*np.array(HIGH_AND_LOW_WORDS, np.float32).T)
    triples = hard[np.array(list(itertools.product(range(len(hard)), repeat=3))).T]
    return [
        np.concatenate([x, uniform(2000, seed=i), everything(i, 20_000)])
        for i, x in enumerate(triples)
    ]


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_has_the_bits_of_its_steps(strict_gpu, name):
    check(strict_gpu, CHAINS[name], *operands())


def test_a_chain_with_more_inputs_than_one_guard_takes(strict_gpu):
    def convolve(x):
        return sum(x[i : i - 20] * x[i + 1 : i - 19 or None] for i in range(20))

    check(strict_gpu, convolve, operands()[2])


@pytest.fixture
def flushing_gpu(new_device):
    return new_device("cuda", run_as_shaders)


def scaled(shape, exponents, seed):
    """Each row has one of the exponents. A tenth of the words are zero."""
    rng = np.random.default_rng(seed)
    hi, lo = words(uniform(*shape, seed=seed))
    lo = np.where(rng.random(shape) < 0.1, 0, lo)
    x = np.where(rng.random(shape) < 0.1, 0, raw(hi, lo))
    return np.ldexp(x, rng.choice(exponents, (shape[0], 1)).astype(np.int32))


@pytest.mark.parametrize("name", CHAINS)
def test_a_shader_s_chain_has_the_bits_of_its_steps(flushing_gpu, name):
    check(flushing_gpu, CHAINS[name], *operands())


LEAN = {
    "sums": lambda x, y: (x + y, x - y),
    "product": np.multiply,
    "square": lambda x, y: np.square(x),
    "short product": lambda x, y: x.reshape(-1, 1, 2) @ y.reshape(-1, 2, 1),
}


@pytest.mark.parametrize("name", LEAN)
def test_a_shader_s_shared_tests_miss_no_flush(flushing_gpu, name):
    ordinary = [scaled((2000, 4), range(-12, 20), seed) for seed in range(2)]
    assert check(flushing_gpu, LEAN[name], *ordinary) == 0
    x, y = (scaled((20_000, 4), range(-110, 30), seed) for seed in range(2))
    assert 0 < check(flushing_gpu, LEAN[name], x, y) < 0.9


def test_a_shader_compacts_a_long_array(flushing_gpu):
    x = uniform(2**21 + 77)
    assert check(flushing_gpu, lambda x: x[x > x[0]], x) == 0


def test_a_shader_shares_out_many_short_sums(flushing_gpu):
    x = scaled((2**13, 41), range(-20, 20), 0)
    assert check(flushing_gpu, lambda x: x.sum(1), x) == 0
    x[1, 7], x[2, 40], x[3, :2], x[4, 5], x[5] = np.nan, np.inf, (np.inf, -np.inf), 1e-40, -0.0
    assert 0 < check(flushing_gpu, lambda x: x.sum(1), x) < 0.01


@pytest.mark.parametrize("shape", [(1, 70_001), (13, 777)])
def test_a_shader_s_long_cumsum(flushing_gpu, host, shape):
    def sums(where, x):
        with np.errstate(all="ignore"):
            x = where.array(x).astype(float)
            return np.asarray(x.cumsum(1), double32).tobytes(), np.asarray(
                (x > 0).cumsum(1)
            ).tobytes()

    x = scaled(shape, range(-20, 20), 0)
    assert sums(flushing_gpu, x) == sums(host, x)
    assert flushing_gpu.queue.tally.redone == 0
    x[-1, 512], x[-1, -3] = 1e-40, np.inf
    assert sums(flushing_gpu, x) == sums(host, x)
    assert flushing_gpu.queue.tally.redone > 0


def test_the_components_of_a_force_share_a_thread(flushing_gpu, host):
    def forces(where, x, y):
        with np.errstate(all="ignore"):
            d = where.array(x).astype(float)[:, None] - where.array(y).astype(float)
            total = (d / np.sqrt((d * d).sum(-1))[:, :, None]).sum(1)
            del d
            return np.asarray(total, double32).tobytes()

    x, y, tally = uniform(1100, 3), uniform(1000, 3, seed=1), flushing_gpu.queue.tally
    x[5, 1] = 1e-40
    assert forces(flushing_gpu, x, y) == forces(host, x, y)
    assert 0 < tally.redone < tally.work < 1.5 * len(x) * len(y)


def factors(high, low, seed):
    """Small integers times `high`, whose products are exact, with low words of about `low`."""
    rng = np.random.default_rng(seed)
    hi, lo = rng.integers(1, 8, (24, 70)) * high, rng.uniform(1, 2, (24, 70)) * low
    return raw(hi.astype(np.float32), lo.astype(np.float32))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        pytest.param((2.0**-70, 0), (2.0**-70, 0), id="the leading products"),
        pytest.param((2.0**-35, 2.0**-100), (2.0**-35, 0), id="the left cross terms"),
        pytest.param((2.0**-35, 0), (2.0**-35, 2.0**-100), id="the right cross terms"),
        pytest.param((1, 2.0**-130), (2.0**70, 0), id="a word"),
    ],
)
@pytest.mark.parametrize("terms", [3, 70])
def test_a_product_is_in_doubt_if_only_this_would_flush(flushing_gpu, left, right, terms):
    a, b = factors(*left, seed=0)[:, :terms], factors(*right, seed=1)[:, :terms]
    assert check(flushing_gpu, np.matmul, a, b.T) > 0


def test_a_tile_with_zeros_and_small_factors_is_not_in_doubt(flushing_gpu):
    a, b = scaled((24, 600), range(-20, 20), 0), scaled((24, 600), range(-20, 20), 1)
    assert check(flushing_gpu, np.matmul, a, b.T) == 0
    a[3, 5], b[4, 500] = np.nan, np.inf
    assert 0 < check(flushing_gpu, np.matmul, a, b.T) < 0.2


def scattered(x, y):
    np.add.at(x[0], np.arange(70) % 9, y[0])
    return x


RETRIED = {
    "quotient": lambda x, y: x / (y + 3),
    "comparison": lambda x, y: (x < y, np.maximum(x, y)),
    "scan": lambda x, y: x.cumsum(axis=1),
    "scatter": scattered,
    "tiles": lambda x, y: x @ (y + 0.5).T,
    "columns": lambda x, y: (y[:, 0] + 0.5) @ x,
}


@pytest.mark.parametrize("name", RETRIED)
def test_a_retry_has_the_host_s_bits(open_device, name):
    x, y = (scaled((24, 70), range(-145, -60), seed) for seed in range(2))
    shares = [check(open_device("webgpu"), RETRIED[name], x, y) for _ in range(3)]
    assert shares[-1] == 0
